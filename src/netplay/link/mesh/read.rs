//! Reading what the other players' peers send.

use super::Mesh;
use crate::netplay::link::connections::Connections;
use crate::netplay::link::message::{Cut, Message, Stance};
use crate::netplay::link::partner::{Partner, RELAY_AFTER, Standing};
use crate::netplay::link::roster::MemberId;
use crate::netplay::secure::PeerId;
use crate::netplay::transport::Port;

impl Mesh {
    pub fn read(
        &mut self,
        from: PeerId,
        message: Message,
        net: &mut Connections,
        port: &mut dyn Port,
    ) {
        let Some(partner) = self.partners.get_mut(from) else { return };
        match (partner.standing, message) {
            (Standing::Removed(_), Message::Status(_)) => net.post(from, &Message::Removed),
            (Standing::Removed(_) | Standing::RemovedUs, _) => {}
            (_, Message::Status(status)) => partner.read_status(status),
            (_, Message::Checksums(checksums)) => partner.checksums.read(checksums),
            (_, Message::Goodbye(farewell)) => {
                (partner.standing, partner.farewell) =
                    (Standing::Left, farewell.or(partner.farewell));
            }
            (Standing::Open, Message::Removed) => partner.standing = Standing::RemovedUs,
            (_, message) if partner.is_member => self.read_from_member(from, message, net, port),
            _ => {}
        }
    }

    /// Reads a message that is ignored unless its sender has seats.
    fn read_from_member(
        &mut self,
        from: PeerId,
        message: Message,
        net: &Connections,
        port: &mut dyn Port,
    ) {
        let me = self.own_member().map(|it| it.id);
        match message {
            Message::Inputs { member, chunk }
                if Some(member) != me && self.may_send(from, member, net) =>
            {
                self.log.receive(member, chunk, net.now())
            }
            Message::Ballot(ballot) => {
                me.into_iter().for_each(|me| self.ballots.read(&ballot, &self.log.roster, me))
            }
            Message::Cut(cut) if Some(cut.member) != me => self.read_cut(from, cut, net),
            Message::Gone { member, farewell } => {
                if let Some(partner) = self.partner_of(member) {
                    (partner.is_doubted, partner.reported_farewell) = (true, farewell);
                }
            }
            Message::Guest { peer, seats } => self.vouch(peer, seats, net.now()),
            Message::Introduction { member, address } => {
                if let Some(partner) = self.partner_of(member).filter(|it| it.introduced.is_none())
                {
                    partner.introduced = port.import(&address).map(|it| (it, net.now()));
                }
            }
            _ => {}
        }
    }

    /// Relayed input is not signed, so a member accepts none for a peer that it hears directly.
    fn may_send(&self, from: PeerId, owner: MemberId, net: &Connections) -> bool {
        let owner = self.roster().member(owner).and_then(|it| self.partners.get(it.peer));
        let is_heard = |it: &Partner| it.is_open() && it.silence(net) < RELAY_AFTER;
        self.own.is_none() || owner.is_some_and(|it| it.peer == from || !is_heard(it))
    }

    fn partner_of(&mut self, member: MemberId) -> Option<&mut Partner> {
        self.partners.get_mut(self.log.roster.member(member)?.peer)
    }

    /// Applies a cut that others have decided. If this peer cannot, it and the sender are no longer
    /// in the same match.
    fn read_cut(&mut self, from: PeerId, cut: Cut, net: &Connections) {
        if self.log.is_settled(&cut) {
            return;
        }
        let me = self.own_member().filter(|it| it.from <= cut.frame);
        let stance = me.and_then(|me| self.ballots.stance(&cut, me.id));
        let is_accepted = me.is_none() || cut.is_binding || stance == Some(Stance::Votes);
        // One peer's word is not enough to drop a member that this one still hears.
        let suspect = self.roster().member(cut.member).and_then(|it| self.partners.get(it.peer));
        let is_heard = suspect.is_some_and(|it| it.is_in_touch(net) && it.farewell.is_none());
        if is_accepted && is_heard && stance.is_none() {
            return;
        }
        if is_accepted && self.log.cut(cut) {
            return;
        }
        match self.own {
            Some(_) => self.partners.remove(from, net.now()),
            None => self.strayed_from = Some(from),
        }
    }
}
