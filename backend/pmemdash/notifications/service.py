"""What admins do to channels."""

import uuid
from collections.abc import Sequence

from sqlalchemy import func, select, update
from sqlalchemy.dialects.postgresql import distinct_on
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from pmemdash.core.errors import Conflict, NotFound
from pmemdash.core.leases import from_now, schedule
from pmemdash.core.schemas import as_uuid
from pmemdash.core.secrets import seal
from pmemdash.notifications.announcing import new_message
from pmemdash.notifications.models import Channel, Notification
from pmemdash.notifications.schemas import ChannelIn, ChannelOut, ChannelPatch
from pmemdash.studies.models import Study
from pmemdash.studies.service import get_study


def get_channel(db: Session, name_or_id: str) -> Channel:
    channel_id = as_uuid(name_or_id)
    channel = db.scalar(select(Channel).where(Channel.id == channel_id if channel_id else Channel.name == name_or_id))
    if channel is None:
        raise NotFound(
            f"There is no channel {name_or_id!r}. `pmemdash channel list` shows them.", code="no_such_channel"
        )
    return channel


def save(db: Session, channel: Channel, spec: ChannelIn | ChannelPatch) -> Channel:
    if spec.studies is not None:
        kept = channel.study_ids or ()  # which may have been deleted since
        channel.study_ids = sorted({one if one in kept else str(get_study(db, one).id) for one in spec.studies})
    if spec.address is not None:
        _set_address(db, channel, spec.address.get_secret_value().strip())
    if spec.events is not None:
        channel.events = list(dict.fromkeys(spec.events))
    channel.name = name = spec.name or channel.name
    db.add(channel)
    try:
        db.flush()
    except IntegrityError:
        taken = {"name": "another channel has this name"}
        raise Conflict(f"There is already a channel {name!r}.", code="name_taken", fields=taken) from None
    return channel


def _set_address(db: Session, channel: Channel, address: str) -> None:
    from pmemdash.notifications.addresses import masked, plugin_for

    kind, plugin = plugin_for(address)
    if channel.id:  # what the old address could not take need not sit out its back-off
        stuck = update(Notification).where(Notification.channel_id == channel.id, Notification.status == "retrying")
        db.execute(stuck.values(due_at=from_now(0)))
    channel.kind, channel.masked_address, channel.sealed_address = (
        kind,
        masked(kind, plugin),
        seal({"address": address}),
    )


def send_test(db: Session, channel: Channel) -> Notification:
    message = new_message(db, channel, "test")
    schedule(db, message)
    db.flush()
    db.refresh(message)
    return message


def get_delivery(db: Session, channel: Channel, delivery_id: uuid.UUID) -> Notification:
    message = db.get(Notification, delivery_id)
    if message is None or message.channel_id != channel.id:
        raise NotFound(f"The channel {channel.name} has no message {delivery_id}.", code="no_such_delivery")
    return message


def show_channels(db: Session, channels: Sequence[Channel]) -> list[ChannelOut]:
    tried = select(Notification).where(Notification.tried_at.is_not(None)).ext(distinct_on(Notification.channel_id))
    last = {
        one.channel_id: one for one in db.scalars(tried.order_by(Notification.channel_id, Notification.tried_at.desc()))
    }
    due = select(Notification.channel_id, func.count()).where(Notification.due_at.is_not(None))
    waiting = dict(db.execute(due.group_by(Notification.channel_id)).all())
    chosen = select(Study.id, Study.name).where(Study.id.in_({each for one in channels for each in one.study_ids}))
    names = {str(study_id): name for study_id, name in db.execute(chosen)}
    return [
        ChannelOut.model_validate(
            {name: getattr(one, name) for name in ("id", "name", "kind", "masked_address", "events", "created_at")}
            | {
                "studies": [{"id": each, "name": names.get(each)} for each in one.study_ids],
                "last_result": last.get(one.id),
                "waiting_count": waiting.get(one.id, 0),
            }
        )
        for one in channels
    ]
