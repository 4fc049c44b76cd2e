//! What this peer tells the other players' peers on each tick.

use std::{io, time::Duration};

use super::Mesh;
use crate::netplay::link::connections::Connections;
use crate::netplay::link::message::{Message, Past, Status};
use crate::netplay::link::partner::{Partner, RELAY_AFTER, Standing};
use crate::netplay::link::roster::Member;
use crate::netplay::transport::Port;

/// The most chunks of one stream that go to one peer in a tick.
const BURST: u64 = 4;
/// For how long a peer that has been removed is told so, and an introduction is followed up.
const NOTICE_LASTS: Duration = Duration::from_secs(1);
/// For how many frames a cut is also sent to peers that are past its frame, in case they played on
/// without it.
const CUT_NEWS_FRAMES: u32 = 600;

impl Mesh {
    /// Posts this tick's messages. `frame` is the one that this peer is predicting.
    pub fn send(
        &mut self,
        frame: u32,
        past: Past,
        net: &mut Connections,
        port: &mut dyn Port,
    ) -> io::Result<()> {
        for index in 0..self.partners.0.len() {
            let partner = &mut self.partners.0[index];
            match partner.standing {
                Standing::Open => {
                    partner.advantage.sample(frame);
                    partner.introduced.take_if(|(_, when)| net.now() > *when + NOTICE_LASTS);
                    if let Some((address, _)) =
                        partner.introduced.filter(|_| !partner.is_in_touch(net))
                    {
                        net.channels.dial(port, address)?;
                    }
                    self.post_news(&self.partners.0[index], net, port);
                    self.post_status(&self.partners.0[index], frame, past, net);
                    self.post_inputs(index, net);
                }
                Standing::Removed(when) if net.now() < when + NOTICE_LASTS => {
                    net.post(partner.peer, &Message::Removed)
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn post_news(&self, to: &Partner, net: &mut Connections, port: &dyn Port) {
        let oldest = to.complete.min(self.roster().frame.saturating_sub(CUT_NEWS_FRAMES));
        for &cut in self.log.cuts.iter().filter(|it| it.frame >= oldest) {
            net.post(to.peer, &Message::Cut(cut));
        }
        for ballot in self.ballots.messages().filter(|_| to.is_member) {
            net.post(to.peer, &Message::Ballot(ballot.clone()));
        }
        for (member, other) in self.partners.of_members(&self.log).filter(|it| it.1.peer != to.peer)
        {
            if other.standing == Standing::Left || other.is_replaced {
                net.post(to.peer, &Message::Gone { member: member.id, farewell: other.farewell });
            }
            let is_relayed =
                to.senders.iter().any(|it| it.0 == member.id) && other.is_in_touch(net);
            let contact = net.channels.contact(other.peer).filter(|_| is_relayed);
            if let Some(address) = contact.and_then(|it| port.export(it.address)) {
                net.post(to.peer, &Message::Introduction { member: member.id, address });
            }
        }
    }

    fn post_status(&self, to: &Partner, frame: u32, past: Past, net: &mut Connections) {
        let members = self.partners.of_members(&self.log);
        let wanted = members.filter(|(_, it)| it.peer == to.peer || !it.is_in_touch(net));
        let held = |member: &Member| Some((member.id, self.log.stream(member.id)?.bytes.end()));
        let status = Status {
            frame,
            complete: self.roster().frame,
            advantage: to.advantage.seen_from(frame),
            wants: wanted.filter_map(|it| held(it.0)).collect(),
            compared: to.checksums.compared,
            past,
            farewell: self.has_ended.then(|| self.farewell(false)),
        };
        net.post(to.peer, &Message::Status(status));
        let checksums = self.checksums.message(to.checksums.their_compared, self.roster().cuts);
        net.post(to.peer, &Message::Checksums(checksums));
    }

    fn post_inputs(&mut self, index: usize, net: &mut Connections) {
        // A stream that has just begun goes out before it is asked for, which saves a round trip.
        let own =
            self.own_member().filter(|it| it.is_founder || !it.has_sat_down(self.roster().frame));
        let (own, to) = (own.map(|it| it.id), &mut self.partners.0[index]);
        if let Some(id) = own.filter(|&id| to.is_member && to.senders.iter().all(|it| it.0 != id)) {
            to.senders.push((id, Default::default()));
        }
        let burst = if to.silence(net) < RELAY_AFTER { BURST } else { 1 };
        for (member, sender) in &mut to.senders {
            let chunks = self.log.stream(*member).map(|it| sender.chunks(&it.bytes, burst));
            for chunk in chunks.into_iter().flatten() {
                net.post(to.peer, &Message::Inputs { member: *member, chunk });
            }
        }
    }
}
