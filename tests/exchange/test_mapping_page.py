import gzip

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from crowdsurvey.exchange.models import Part, Upload
from tests.exchange.samples import answers
from tests.exchange.surveys import PERSONAL, about, export
from tests.exchange.test_mappings import EXAMPLES, WEEK_1

IMPORTS = "/seasons/s/imports/"


def attached(content):
    return SimpleUploadedFile("mine.csv", content.encode() if isinstance(content, str) else content)


@pytest.fixture
def send(nfl, admin):
    def post(content, participants=None, mapping=""):
        data = {"mapped": "", "mapped-file": attached(content), "mapped-mapping": mapping}
        if participants:
            data["mapped-participants_file"] = attached(participants)
        return admin.post(IMPORTS, data, follow=True)

    return post


@pytest.fixture
def submit(admin):
    """Send the mapping's form back as shown, but for the meanings of some codes."""

    def post(page, name=None, **codes):
        data = {field.name: field.value() or "" for field in page.context["form"]}
        for key in data:
            role, *_, code = (key + ":" * (":" not in key)).split(":")
            data[key] = codes.get(role, {}).get(code, data[key])
        data["name"] = name or data["name"]
        return admin.post(page.request["PATH_INFO"], data, follow=True)

    return post


def confirm(admin, page):
    assert "What would change" in page.text
    admin.post(page.request["PATH_INFO"], {"confirm": ""})


def test_columns_are_guessed_but_codes_must_be_explained(send, submit, admin, nfl):
    page = submit(send(EXAMPLES["trials.csv"], EXAMPLES["participants.csv"]), "study")
    assert page.text.count("Say what this code means.") == 7
    assert "“2”, in 2 cells" in page.text
    page = submit(
        page,
        pick={"1": "home", "2": "away"},
        confidence={"1": "1", "3": "3", "5": "5"},
        knowledge={"1": "extremely", "5": "very"},
    )
    assert answers() == []
    confirm(admin, page)
    assert answers() == [
        ("1", "Bills", 5, 86, 4),
        ("1", "Lions", 3, 55, 4),
        ("2", "Jets", 1, 40, 5),
    ]
    assert (Part.objects.count(), Upload.objects.get().outline) == (0, {})
    url = f"{IMPORTS}mappings/{nfl.mappings.get().pk}/"
    assert admin.get(url).json()["columns"]["agreement"] == "meta"
    admin.post(url)
    assert not nfl.mappings.exists()


def test_next_week_only_a_new_code_is_asked_about(send, submit, admin, nfl):
    page = send(export(WEEK_1, "0,R_a,1,7,80,2,7,60"))
    confirm(admin, submit(page, pick={"1": "first", "2": "second"}, confidence={"7": "5"}))
    week_2 = export(about("Bills at Lions"), "0,R_b,1,4,30")
    page = send(week_2, mapping=nfl.mappings.get().pk)
    assert "Row 4, column Q2: The mapping does not say what the code “4” means." in page.text
    confirm(admin, submit(page, confidence={"4": "2"}))
    assert answers() == [
        ("R_a", "Bears", 5, 60, None),
        ("R_a", "Jets", 5, 80, None),
        ("R_b", "Bills", 2, 30, None),
    ]
    assert nfl.mappings.get().definition["codes"]["confidence"] == {"7": "5", "4": "2"}


def test_a_mapping_can_be_changed_from_the_preview(send, submit, admin):
    page = submit(send(export(WEEK_1, "0,R_a,1,Guess,80")), pick={"1": "home"})
    page = admin.post(page.request["PATH_INFO"], {"remap": ""}, follow=True)
    confirm(admin, submit(page, pick={"1": "away"}))
    assert answers() == [("R_a", "Jets", 1, 80, None)]


@pytest.mark.parametrize(
    "saved_as", [str.encode, lambda text: gzip.compress(text.encode("utf-16"))]
)
@pytest.mark.parametrize("kind", ["mapped", "answers", "experts", "fixtures"])
def test_personal_details_are_never_stored_or_shown(send, admin, monkeypatch, kind, saved_as):
    monkeypatch.setattr("crowdsurvey.exchange.uploads._drop_bytes", lambda upload: None)
    content = saved_as(export(WEEK_1, "0,R_a,Bills,Guess,80"))
    if kind == "mapped":
        page = send(content)
    else:
        page = admin.post(IMPORTS, {"kind": kind, "file": attached(content)}, follow=True)
    stored = bytes(Part.objects.get().content).decode()
    assert "R_a" in stored
    seen = stored + page.text + str(list(Upload.objects.values()))
    assert [detail for detail in PERSONAL if detail in seen] == []


def test_an_export_too_broken_to_clean_is_not_stored(send):
    page = send(export(WEEK_1, "0,R_a,Bills,Guess,80,,,,one too many"))
    assert "Row 4: It has more cells than the header." in page.text
    assert not Upload.objects.exists()
