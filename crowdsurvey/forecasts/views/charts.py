import hashlib
from collections.abc import Callable
from pathlib import PurePosixPath

from django.core.cache import cache
from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header

from crowdsurvey.forecasts.charts.canvas import FORMATS, Draw, Look, to_file
from crowdsurvey.seasons.access import StaffRequest


def chart_response(request: StaffRequest, draw: Draw, name: str = "") -> HttpResponse:
    return prepared_chart_response(request, lambda: draw, name)


def prepared_chart_response(
    request: StaffRequest, prepare: Callable[[], Draw], name: str = ""
) -> HttpResponse:
    """A chart in the look that the query asks for, or with `?download=svg` or `pdf` a file.

    It is prepared and drawn once for each state of the season. Preparing comes first, because
    a process draws only one chart at a time.
    """
    season, download = request.season, request.GET.get("download")
    kind = download or "svg"
    if kind not in FORMATS:
        raise Http404
    look = Look(dark="dark" in request.GET, narrow="narrow" in request.GET)
    address = hashlib.sha256(request.get_full_path().encode()).hexdigest()
    file = cache.get_or_set(
        f"chart:{address}:{season.revision}:{season.forecast_revision}",
        lambda: to_file(prepare(), look, simulated=season.simulated, kind=kind),
        timeout=3600,
    )
    headers = {
        "Cache-Control": "private, no-cache",
        # Matplotlib styles its shapes inline.
        "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",
    }
    if download:
        filename = f"{season.slug}-{name or PurePosixPath(request.path).stem}.{kind}"
        headers["Content-Disposition"] = content_disposition_header(True, filename) or ""
    return HttpResponse(file, content_type=FORMATS[kind], headers=headers)
