from django.urls import path

from crowdsurvey.survey import views

urlpatterns = [
    path("", views.form, name="form"),
    path("in/<token>/", views.sign_in, name="sign_in"),
]
