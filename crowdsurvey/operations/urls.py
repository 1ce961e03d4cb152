from django.urls import path

from crowdsurvey.operations import views

urlpatterns = [
    path("", views.dashboard, name="dashboard"),
    path("share/", views.share, name="share"),
    path("share/qr.svg", views.qr_code, name="qr_code"),
]
