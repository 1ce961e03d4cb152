from django.http import HttpRequest, HttpResponseBase
from django.urls import path, re_path
from django.views.decorators.csrf import csrf_exempt
from django.views.generic import TemplateView

from crowdsurvey.api import pages


@csrf_exempt  # The API reads no cookie.
def api(request: HttpRequest) -> HttpResponseBase:
    # Imported at the first call, so that commands, workers and the form never pay for DRF.
    from crowdsurvey.api.routes import dispatch

    return dispatch(request)


urlpatterns = [
    path("account/tokens/", pages.staff_tokens, name="api_tokens"),
    path("s/<slug:slug>/me/tokens/", pages.my_tokens, name="my_tokens"),
    path("api/docs/", TemplateView.as_view(template_name="api/docs.html"), name="api_docs"),
    re_path(r"^api/(?!docs\Z)", api),
]
