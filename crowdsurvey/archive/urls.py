from django.urls import path

from crowdsurvey.archive import views

urlpatterns = [
    path("data/", views.export_list, name="exports"),
    path("data/exports/<int:pk>/", views.download, name="download_export"),
]
