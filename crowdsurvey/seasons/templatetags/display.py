"""How times, shares and links to the current page are written."""

from datetime import datetime
from typing import Any

from django import template
from django.template.defaultfilters import date
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext

register = template.Library()


@register.filter
def moment(value: datetime | None) -> str:
    """An instant in the current zone, named. On participants' pages a script makes it local."""
    if value is None:
        return ""
    # Translators: a format for Django's date filter.
    shown = date(timezone.localtime(value), gettext("D j M Y, H:i T"))
    return format_html('<time datetime="{}">{}</time>', value.isoformat(), shown)


@register.filter
def percent(share: float | None, places: int = 0) -> str:
    return "–" if share is None else f"{share:.{places}%}"


@register.simple_tag(takes_context=True)
def tab(context: Any, name: str, label: str, *sections: str) -> str:
    """A link to one of the season's pages, marked when the reader is there or in `sections`."""
    url = reverse(name, args=[context["season"].slug])
    base = context["season"].get_absolute_url()
    path = context["request"].path
    here = path == url or path.startswith(tuple(f"{base}{section}/" for section in sections))
    return format_html('<a href="{}"{}>{}</a>', url, " aria-current=page" if here else "", label)
