from django import forms
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header

from crowdsurvey.archive import exports
from crowdsurvey.archive.codebook import TIDY
from crowdsurvey.archive.models import Export
from crowdsurvey.seasons.access import StaffRequest, for_members
from crowdsurvey.seasons.models import Season


class ExportForm(forms.Form):
    kind = forms.ChoiceField(
        label="Format", choices=Export.Kind, initial="zip", widget=forms.RadioSelect
    )
    table = forms.ChoiceField(
        choices=[(name, name.capitalize()) for name in TIDY], initial="answers"
    )


@for_members
def export_list(request: StaffRequest, season: Season) -> HttpResponse:
    form = ExportForm(request.POST or None)
    if form.is_valid():
        exports.start(season, actor=request.user.email, **form.cleaned_data)
        return redirect("exports", season.slug)
    recent = list(season.exports.all()[: exports.MOST_KEPT])
    return render(
        request, "archive/exports.html", {"season": season, "form": form, "exports": recent}
    )


@for_members
def download(request: StaffRequest, season: Season, pk: int) -> StreamingHttpResponse:
    return file_response(get_object_or_404(season.exports, pk=pk))


def file_response(export: Export) -> StreamingHttpResponse:
    """A partial file is never offered, and the stated length reveals a download cut short."""
    if export.state != Export.State.READY:
        raise Http404("The export is not ready.")
    headers = {
        "Content-Disposition": content_disposition_header(True, export.file_name),
        "Content-Length": export.size,
        "Content-Encoding": "identity",  # Compressing it on the way would drop the length.
    }
    return StreamingHttpResponse(
        exports.content(export), "application/octet-stream", headers=headers
    )
