from django.contrib.auth.views import LogoutView
from django.urls import path

from crowdsurvey.accounts import views

urlpatterns = [
    path("setup/<token>/", views.create_first_owner, name="first_owner"),
    path("sign-in/", views.Login.as_view(), name="login"),
    path("sign-out/", LogoutView.as_view(), name="logout"),
    path("password/", views.ChangePassword.as_view(), name="password_change"),
    path("reset/", views.reset_password, name="password_reset"),
    path("reset/<uidb64>/<token>/", views.ChoosePassword.as_view(), name="password_reset_confirm"),
]
