from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=(username or "").lower())

    def create_user(self, email: str, password: str | None, *, is_owner: bool = False) -> "User":
        user = self.model(email=email.lower(), is_owner=is_owner)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, email: str, password: str | None) -> "User":
        return self.create_user(email, password, is_owner=True)


class User(AbstractBaseUser):
    email = models.EmailField("e-mail address", unique=True)
    is_owner = models.BooleanField(default=False, help_text="An owner is admin of every season.")

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    def clean(self) -> None:
        self.email = self.email.lower()


class Attempts(models.Model):
    """A count for `throttle`. Its key is a keyed hash, and the row goes when its window ends."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField()
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key
