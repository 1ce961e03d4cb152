from crowdsurvey.accounts import first_owner

ACCOUNT = {
    "email": "First@Example.org",
    "password1": "a long password",
    "password2": "a long password",
}


def test_the_set_up_link_makes_one_owner_and_then_stops_working(db, client, django_user_model):
    link = first_owner.link()
    assert "Create your first season" in client.post(link, ACCOUNT, follow=True).text
    client.logout()
    client.post(link, ACCOUNT | {"email": "second@example.org"})
    assert django_user_model.objects.get().is_owner
    assert client.login(username="FIRST@example.org", password="a long password")


def test_a_guessed_link_makes_nobody(db, client, django_user_model):
    client.post("/account/setup/0123456789abcdef/", ACCOUNT)
    assert not django_user_model.objects.exists()
