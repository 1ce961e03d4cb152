"""A season's deadlines as a calendar that people can subscribe to."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext
from icalendar import Calendar, Event

from crowdsurvey.seasons.timetable import Timetable


def calendar(timetable: Timetable) -> bytes:
    season = timetable.season
    feed = Calendar()
    feed.add("prodid", "-//crowdsurvey//deadlines//EN")
    feed.add("version", "2.0")
    feed.add("x-wr-calname", season.name)
    for week in timetable.weeks.values():
        if deadline := timetable.first_closing(week):
            event = Event()
            # The id stays when a deadline moves, so calendars move the event too.
            event.add("uid", f"{season.slug}-week-{week.pk}@{settings.ALLOWED_HOSTS[0]}")
            event.add("dtstamp", timezone.now())
            event.add("dtstart", deadline)
            event.add("duration", timedelta(minutes=15))
            names = {"season": season.name, "week": week}
            event.add("summary", gettext("%(season)s: picks close for %(week)s") % names)
            event.add("url", season.form_url)
            event.add("description", season.form_url)
            event.add("transp", "TRANSPARENT")
            feed.add_component(event)
    return bytes(feed.to_ical())
