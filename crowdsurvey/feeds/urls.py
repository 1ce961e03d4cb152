from django.urls import path

from crowdsurvey.feeds import views

urlpatterns = [
    path("settings/feed/", views.feed_list, name="feed"),
    path("settings/feed/<int:pk>/", views.act, name="feed_action"),
]
