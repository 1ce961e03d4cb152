from django.urls import path

from crowdsurvey.operations import views

urlpatterns = [path("", views.dashboard, name="dashboard")]
