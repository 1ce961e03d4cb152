from django.urls import path

from crowdsurvey.provenance import views

urlpatterns = [
    path("data/plan/", views.plan, name="plan"),
    path("data/seals/", views.seals, name="seals"),
]
