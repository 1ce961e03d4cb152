from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from crowdsurvey.exchange import uploads
from crowdsurvey.exchange.forms import QuestionForm, UploadForm
from crowdsurvey.exchange.imports import KINDS
from crowdsurvey.exchange.models import Upload
from crowdsurvey.seasons.access import StaffRequest, for_admins
from crowdsurvey.seasons.models import Season


@for_admins
def imports(request: StaffRequest, season: Season) -> HttpResponse:
    form = UploadForm(initial={"kind": request.GET.get("kind")})
    if request.method == "POST":
        form = UploadForm(request.POST, request.FILES)
        if form.is_valid():
            kind, file = form.cleaned_data["kind"], form.cleaned_data["file"]
            return redirect(uploads.receive(season, kind, file, file.name, request.user.email))
    context = {
        "season": season,
        "form": form,
        "layouts": [(kind.label, kind.layout(season)) for kind in KINDS.values()],
        "recent": season.uploads.defer("summary")[:10],
    }
    return render(request, "exchange/imports.html", context)


@for_admins
def upload(request: StaffRequest, season: Season, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(season.uploads, pk=upload_id)
    form = None
    if upload.state == Upload.State.ASKING:
        form = QuestionForm(upload.question, request.POST or None, initial=upload.options)
    if request.method == "POST":
        if "discard" in request.POST:
            uploads.discard(upload)
            return redirect("imports", season.slug)
        if "confirm" in request.POST:
            uploads.confirm(upload, request.user.email)
        elif form and form.is_valid():
            uploads.answer(upload, form.cleaned_data)
        if not (form and form.errors):
            return redirect(upload)
    context = {"season": season, "upload": upload, "kind": KINDS[upload.kind], "form": form}
    return render(request, "exchange/upload.html", context)
