from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from crowdsurvey.exchange import uploads
from crowdsurvey.exchange.forms import ColumnsForm, MappedUploadForm, QuestionForm, UploadForm
from crowdsurvey.exchange.imports import kinds
from crowdsurvey.exchange.mappings import saved
from crowdsurvey.exchange.mappings.form import MappingForm
from crowdsurvey.exchange.models import Upload
from crowdsurvey.seasons.access import StaffRequest, for_admins
from crowdsurvey.seasons.models import Season


@for_admins
def imports(request: StaffRequest, season: Season) -> HttpResponse:
    form = UploadForm(initial={"kind": request.GET.get("kind", "fixtures")})
    mapped = MappedUploadForm(season)
    if "mapped" in request.POST:
        mapped = MappedUploadForm(season, request.POST, request.FILES)
        if mapped.is_valid():
            file, chosen = mapped.cleaned_data["file"], mapped.cleaned_data.get("mapping")
            upload = uploads.receive(
                season,
                "answers",
                file,
                file.name,
                request.user.email,
                participants_file=mapped.cleaned_data["participants_file"],
                mapping=chosen.definition if chosen else {},
                mapping_name=chosen and chosen.name,
            )
            return redirect(upload)
    elif request.method == "POST":
        form = UploadForm(request.POST, request.FILES)
        if form.is_valid():
            kind, file = form.cleaned_data["kind"], form.cleaned_data["file"]
            return redirect(uploads.receive(season, kind, file, file.name, request.user.email))
    context = {
        "season": season,
        "form": form,
        "mapped": mapped,
        "mappings": season.mappings.all(),
        "layouts": [(key, kind.label, kind.layout(season)) for key, kind in kinds().items()],
        "recent": season.uploads.defer("summary", "outline")[:10],
    }
    return render(request, "exchange/imports.html", context)


@for_admins
def upload(request: StaffRequest, season: Season, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(season.uploads, pk=upload_id)
    form: MappingForm | ColumnsForm | QuestionForm | None = None
    if upload.state == Upload.State.ASKING and upload.question == uploads.MAPPING:
        form = MappingForm(upload, request.POST or None)
    elif upload.state == Upload.State.ASKING and upload.question == "columns":
        form = ColumnsForm(upload, request.POST or None)
    elif upload.state == Upload.State.ASKING:
        form = QuestionForm(upload.question, request.POST or None, initial=upload.options)
    if request.method == "POST":
        if "discard" in request.POST:
            uploads.discard(upload)
            return redirect("imports", season.slug)
        if "remap" in request.POST:
            uploads.reopen_mapping(upload)
            return redirect(upload)
        if "confirm" in request.POST:
            uploads.confirm(upload, request.user.email)
        elif isinstance(form, MappingForm) and form.is_valid():
            name, definition = form.cleaned_data["name"], form.mapping.to_json()
            saved.save(season, name, definition, request.user.email)
            asked_again = {"shares": None, "week": None}
            uploads.answer(upload, {"mapping": definition, "mapping_name": name, **asked_again})
        elif form and form.is_valid():
            uploads.answer(upload, form.cleaned_data)
        if not (form and form.errors):
            return redirect(upload)
    context = {"season": season, "upload": upload, "kind": kinds()[upload.kind], "form": form}
    page = "mapping" if isinstance(form, MappingForm) else "upload"
    return render(request, f"exchange/{page}.html", context)


@for_admins
def mapping(request: StaffRequest, season: Season, mapping_id: int) -> HttpResponse:
    """A saved mapping as the JSON file that the command takes. Posting deletes it."""
    mapping = get_object_or_404(season.mappings, pk=mapping_id)
    if request.method == "POST":
        saved.delete(mapping, request.user.email)
        return redirect("imports", season.slug)
    response = JsonResponse(mapping.definition, json_dumps_params={"indent": 2})
    name = f"{slugify(mapping.name) or 'mapping'}.json"
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response
