from functools import lru_cache

from django.core.paginator import Paginator
from django.db.models import Max
from django.http import HttpResponse
from django.shortcuts import render

from crowdsurvey.posts.methods.votes import AuthorRecord, author_records
from crowdsurvey.seasons.access import StaffRequest, for_members
from crowdsurvey.seasons.models import Season


@lru_cache(maxsize=4)
def _ranked(season: Season, revision: int) -> list[tuple[int, AuthorRecord]]:
    """With one right and one wrong added, so that one lucky guess does not lead."""
    return sorted(
        author_records(season).items(),
        key=lambda item: (-(item[1].right + 1) / (item[1].scored + 2), -item[1].scored, item[0]),
    )


@for_members
def author_list(request: StaffRequest, season: Season) -> HttpResponse:
    records = _ranked(season, season.revision)
    page = Paginator(records, 50).get_page(request.GET.get("page"))
    posts = season.posts.filter(author_key__in=[key for key, _ in page]).values_list("author_key")
    about = {key: rest for key, *rest in posts.annotate(Max("author"), Max("followers"))}
    context = {
        "season": season,
        "page": page,
        "rows": [(about[key][0] or f"Author {key}", about[key][1], record) for key, record in page],
        "anonymous": not records
        and season.posts.exists()
        and not season.posts.exclude(author_key=None).exists(),
    }
    return render(request, "posts/authors.html", context)
