from django.urls import path

from crowdsurvey.analysis import views

urlpatterns = [
    path("analysis/", views.index, name="analysis"),
    path("analysis/report.html", views.report, name="report"),
    path("analysis/<slug:figure>/", views.page, name="figure"),
    path("analysis/<slug:figure>.svg", views.chart, name="figure_chart"),
]
