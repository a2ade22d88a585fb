import uuid

from fastapi import APIRouter
from sqlalchemy import select

from pmemdash.accounts.access import ADMIN_ONLY
from pmemdash.audit.notes import note
from pmemdash.core.database import Db
from pmemdash.core.paging import Page, Paging, paginate
from pmemdash.notifications import service
from pmemdash.notifications.models import Channel
from pmemdash.notifications.schemas import ChannelIn, ChannelOut, ChannelPatch, DeliveryOut

router = APIRouter(prefix="/channels", tags=["notifications"], dependencies=ADMIN_ONLY)


@router.get("")
def list_channels(db: Db, page: Paging) -> Page[ChannelOut]:
    """Where notifications go, each with its last result."""
    return paginate(db, select(Channel), Channel.name, page, lambda rows: service.show_channels(db, rows))


@router.post("", status_code=201)
def create_channel(db: Db, spec: ChannelIn) -> ChannelOut:
    """Add Slack, Teams, mail or a JSON webhook. It is told only of what happens from now on."""
    return service.show_channels(db, [service.save(db, Channel(), spec)])[0]


@router.patch("/{channel}")
def edit_channel(db: Db, channel: str, patch: ChannelPatch) -> ChannelOut:
    """Change a channel, named by its name or id."""
    return service.show_channels(db, [service.save(db, service.get_channel(db, channel), patch)])[0]


@router.delete("/{channel}", status_code=204)
def delete_channel(db: Db, channel: str) -> None:
    """Its unsent messages go with it."""
    db.delete(service.get_channel(db, channel))


@router.post("/{channel}/test", status_code=202)
def test_channel(db: Db, channel: str) -> DeliveryOut:
    """Have a worker send a test, once. Poll the delivery until its status is no longer `waiting`."""
    found = service.get_channel(db, channel)
    note(db, f"sent a test to the channel {found.name}", subject=found)
    return DeliveryOut.model_validate(service.send_test(db, found))


@router.get("/{channel}/deliveries/{delivery_id}")
def get_delivery(db: Db, channel: str, delivery_id: uuid.UUID) -> DeliveryOut:
    """What became of one message."""
    return DeliveryOut.model_validate(service.get_delivery(db, service.get_channel(db, channel), delivery_id))
