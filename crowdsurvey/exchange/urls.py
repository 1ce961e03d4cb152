from django.urls import path

from crowdsurvey.exchange import views

urlpatterns = [
    path("imports/", views.imports, name="imports"),
    path("imports/<int:upload_id>/", views.upload, name="upload"),
    path("imports/mappings/<int:mapping_id>/", views.mapping, name="mapping"),
]
