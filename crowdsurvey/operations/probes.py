"""What a load balancer or a container engine asks of one web process."""

from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache

from crowdsurvey.seasons.models import Season


@never_cache
def live(request: HttpRequest) -> HttpResponse:
    """Touches nothing else, since restarting this process would not mend the database."""
    return JsonResponse({"live": True})


@never_cache
def ready(request: HttpRequest) -> HttpResponse:
    """The form needs only the database, so a dead worker or broker turns nobody away."""
    try:
        Season.objects.exists()
    except Error:
        return JsonResponse({"ready": False}, status=503)
    return JsonResponse({"ready": True})
