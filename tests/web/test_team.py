"""Team: sharing a round's work with a partner, sharing its points, and being without one."""

import asyncio
import json

from playwright.async_api import expect

from tests.web.browsers import link
from tests.wire import play_until


async def test_a_card_that_crosses_the_partners_is_no_error(server, visit):
    ann, bo, _, _, ed, _ = await server.started(6, ruleset="team")
    await ann.move()
    held = asyncio.Queue()

    def hold_commands(socket):
        line = socket.connect_to_server()

        def pass_on(frame):
            if json.loads(frame)["type"] == "command":
                held.put_nowait(lambda: line.send(frame))
            else:
                line.send(frame)

        socket.on_message(pass_on)

    person = await visit(
        link(bo), prepare=lambda page: page.route_web_socket("**/ws", hold_commands)
    )
    await person.sees("You or Ed: whoever is first")
    await person.choices.first.click()
    await person.press("Play this card")
    release = await held.get()
    await ed.move()
    release()
    await person.sees("Ed was first, so you keep your card and vote")
    await expect(person.heading).to_have_text("Ed handed in for your team")
    await expect(person.page.get_by_role("alert")).to_have_count(0)
    await person.sees("Waiting for 2 teams")


async def test_one_partner_hands_in_and_the_other_votes_for_one_score(server, visit):
    ann, bo, cy, di, ed, flo = await server.started(6, ruleset="team")
    await ann.move()
    person, tv = await visit(link(bo)), await visit(link(ann.spectator()) + "#tv")
    await person.move("Pick a card that fits")
    await person.sees("You handed in the card, so Ed votes")
    await di.move()
    await person.sees("Waiting for Cy or Flo")
    await expect(tv.page.locator(".place.down .name")).to_have_text(["Ann", "Bo", "Di"])
    await expect(tv.page.locator(".place:not(.down) .name")).to_have_text(["Cy", "Flo"])
    await cy.move()
    await person.sees("Waiting for Ed and Flo")
    await expect(person.choices).to_have_count(0)
    for voter, owner in ((ed, bo), (flo, di)):
        await voter.do("vote", round=1, cards=(await owner.view())["you"]["played"])
    await person.sees("Your team scores 2: Nobody found it +2 · Chose partner’s card: no bonus")
    await expect(tv.page.locator(".points .name")).to_have_text(["Ann & Di", "Bo & Ed", "Cy & Flo"])
    await expect(tv.page.locator(".points .gain")).to_have_text(["+1", "+2", "+2"])
    await person.press("Continue")
    await ann.do("end_game")
    await expect(person.heading).to_have_text("Bo & Ed and Cy & Flo win!")


async def test_those_without_a_partner_are_told_so(server, visit):
    ann, bo, cy, di, ed, flo = await server.started(6, ruleset="team")
    host = await visit(link(ann))
    await ed.do("leave")
    await host.sees("Bo has no partner")
    await host.press("Host controls")
    await expect(host.button("Options for Ed")).to_be_visible()
    gus = await ann.invite("Gus")
    await expect(host.button("Options for Gus")).to_be_visible()
    await expect(host.button("Options for Ed")).to_have_count(0)
    await host.press("Close")
    await ann.move()
    await play_until([ann, bo, cy, di, flo, gus], "clue", 2)
    await host.press("Continue")
    await host.sees("Round 2 of 6")
    newcomer = await visit(link(await ann.invite("Hal")))
    await newcomer.sees("You need a partner")
    await ann.invite("Ida")
    await newcomer.sees("Your partner is Ida")
    await newcomer.sees("You will be dealt in at the next round")
