from django import template

from crowdsurvey.forecasts.plans import registration

register = template.Library()
register.simple_tag(registration, name="registration_of")
