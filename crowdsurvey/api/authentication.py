from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from crowdsurvey.accounts.models import User
from crowdsurvey.api import tokens
from crowdsurvey.api.models import Token


class BearerToken(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User | None, Token]:
        if token := tokens.recognise(key):
            return token.user, token
        raise AuthenticationFailed("That token is unknown, or has been revoked.", "bad_token")
