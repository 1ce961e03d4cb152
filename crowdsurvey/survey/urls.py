from django.urls import path

from crowdsurvey.survey import views

urlpatterns = [path("", views.form, name="form")]
