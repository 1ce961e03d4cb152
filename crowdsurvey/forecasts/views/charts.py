from collections.abc import Callable
from typing import Any

from django.core.cache import cache
from django.http import HttpResponse

from crowdsurvey.seasons.access import StaffRequest


def chart_response(request: StaffRequest, draw: Callable[..., None]) -> HttpResponse:
    """Draw in the look that the query asks for, once for each state of the season."""
    from crowdsurvey.forecasts.charts.canvas import Look, to_svg

    season = request.season
    look = Look(dark="dark" in request.GET, narrow="narrow" in request.GET)
    note = "Simulated data" if season.simulated else ""
    key = f"{request.path}:{look.dark}:{look.narrow}:{season.revision}:{season.forecast_revision}"
    svg: Any = cache.get_or_set(key, lambda: to_svg(draw, look, note), timeout=3600)
    headers = {
        "Cache-Control": "private, no-cache",
        # Matplotlib styles its shapes inline.
        "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",
    }
    return HttpResponse(svg, content_type="image/svg+xml", headers=headers)
