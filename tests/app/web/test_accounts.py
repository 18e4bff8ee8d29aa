import io
from datetime import timedelta

import pytest
from click.testing import CliRunner
from PIL import Image
from sqlalchemy import select

from app.accounts.throttle import admits
from app.accounts.users import User, find_user, password_fits
from app.cli.main import main
from index.catalogue.schema import users
from tests.app.web.clients import PASSWORD, bearer, make_user, post, text

NEW = "a different phrase now"


def is_signed_in(client):
    return client.get("/account").url.path == "/account"


def later(services, **by):
    then = services.now() + timedelta(**by)
    services.now = lambda: then


def test_the_first_link_makes_one_administrator(site, services, visit):
    first, fields = visit(), {"name": "Registrar ", "password": PASSWORD, "again": PASSWORD}
    assert "no administrator yet" in text(first.get("/"))
    assert post(first, "/setup", code="wrong", **fields).status_code == 403
    assert "not the same" in text(post(first, "/setup", code=site.first_code, **fields | {"again": NEW}))
    home = post(first, "/setup", code=site.first_code, office="Kalpanapur Bank", **fields)
    assert "Kalpanapur Bank" in text(home, ".brand")
    assert first.get("/admin").status_code == 200
    assert post(visit(), "/setup", code=site.first_code, **fields | {"name": "b"}).status_code == 403
    with services.catalogue.reading() as db:
        assert db.scalars(select(users.c.password_hash)).one().startswith("$argon2id$")


def test_guessing_is_throttled_for_a_while(services, visit):
    make_user(services, "vijay")
    client = visit()
    tries = [post(client, "/login", name="vijay", password=guess) for guess in [*"abcde", PASSWORD]]
    assert [response.status_code for response in tries] == [401] * 5 + [429]
    later(services, minutes=16)
    post(client, "/login", name=" Vijay", password=PASSWORD)
    assert is_signed_in(client)


def test_guessing_from_many_addresses_or_at_many_names_is_throttled_too(services):
    catalogue, now = services.catalogue, services.now()
    assert sum(admits(catalogue, "vijay", f"address {n}", now) for n in range(100)) == 20
    assert sum(admits(catalogue, f"name {n}", "one address", now) for n in range(100)) == 50


@pytest.mark.parametrize("then", ["//elsewhere.invalid", "https://elsewhere.invalid", "/\\elsewhere.invalid"])
def test_a_redirect_never_leaves_the_site(visit, then):
    response = visit().get("/language/en", params={"then": then}, follow_redirects=False)
    assert response.headers["Location"] == "/"


def test_a_copied_cookie_ends_with_its_session(services, visit, officer, admin):
    copy = visit()
    copy.cookies.update(officer.cookies)
    assert is_signed_in(copy)
    post(officer, "/logout")
    assert not is_signed_in(copy)
    later(services, hours=13)
    assert not is_signed_in(admin)


def test_a_new_password_needs_the_old_and_ends_other_sessions(services, visit, officer):
    other = visit()
    post(other, "/login", name="vijay", password=PASSWORD)
    assert "is wrong" in text(post(officer, "/account", current="no", password=NEW, again=NEW))
    assert "at least 10" in text(post(officer, "/account", current=PASSWORD, password="short", again="short"))
    post(officer, "/account", current=PASSWORD, password=NEW, again=NEW)
    assert (is_signed_in(officer), is_signed_in(other)) == (True, False)
    assert password_fits(services.catalogue, "vijay", NEW)


def test_an_administrator_adds_limits_and_disables_users(services, admin, officer):
    post(admin, "/admin/users", name="सीमा", password=NEW, role="officer", collection=["loans"])
    assert "सीमा Officer loans" in " ".join(text(admin.get("/admin/users"), "tbody td").split())
    assert admin.get("/admin/users/सीमा").status_code == 200
    assert "already a user" in text(post(admin, "/admin/users", name="Vijay", password=NEW, role="admin"))
    token = bearer(services, "officer", "vijay")
    post(admin, "/admin/users/vijay", role="officer")
    assert not is_signed_in(officer)
    assert post(officer, "/login", name="vijay", password=PASSWORD).status_code == 401
    assert officer.get("/api/v1/documents", headers=token).status_code == 401


def test_the_last_administrator_stays(admin):
    for change in ({"role": "officer", "active": True}, {"role": "admin"}):
        assert "at least one administrator" in text(post(admin, "/admin/users/registrar", **change))
    assert admin.get("/admin").status_code == 200


def test_a_token_is_shown_once_and_can_be_revoked(admin):
    token = text(post(admin, "/admin/tokens", name="kiosk", role="officer"), ".notice code")
    headers = {"Authorization": f"Bearer {token}"}
    assert admin.get("/api/v1/documents", headers=headers).status_code == 200
    assert token not in admin.get("/admin/tokens").text
    post(admin, "/admin/tokens/revoke", name="kiosk")
    assert admin.get("/api/v1/documents", headers=headers).status_code == 401


def test_the_command_adds_a_user_and_resets_a_password(services):
    def run(password, *arguments):
        data = {"SANDARBH_DATA": str(services.settings.data)}
        return CliRunner().invoke(main, ["user", *arguments], input=f"{password}\n" * 2, env=data)

    assert run(PASSWORD, "Seema", "--collection", "loans").stdout.endswith("Added seema as officer.\n")
    assert run("short", "seema").exit_code == 2
    assert run(NEW, "seema").exit_code == 0
    assert password_fits(services.catalogue, "seema", NEW)
    with services.catalogue.reading() as db:
        assert find_user(db, "seema") == User("seema", "officer", frozenset({"loans"}))


def test_the_office_has_its_own_name_and_emblem(admin, visit):
    Image.new("RGB", (900, 600), "green").save(jpeg := io.BytesIO(), "JPEG")
    post(admin, "/admin/office", files={"emblem": ("e.jpg", jpeg.getvalue())}, en="Bank", mr="कल्पनापूर बँक")
    refused = post(admin, "/admin/office", files={"emblem": ("e.png", b"<svg onload='x'/>")})
    assert "PNG or JPEG" in text(refused, "[role=alert]")
    stranger = visit()
    assert text(stranger.get("/language/mr?then=/login"), ".brand strong") == "कल्पनापूर बँक"
    assert Image.open(io.BytesIO(stranger.get("/emblem.png").content)).size == (192, 128)
