//! Everything between a transport and GGRS. It deals in bytes and knows no game.
//!
//! Frames here count from the start of the session.

mod feed;
mod guard;
mod mailbox;
mod mesh;
mod pacing;
mod port;
mod post;
mod rows;
mod terms;
mod wire;

use std::time::Duration;

use self::{
    feed::{Feed, Watch},
    mesh::Mesh,
    post::{Post, Standing},
    wire::Body,
};
pub(super) use self::{
    mailbox::Mailbox,
    port::{Port, port},
    terms::Terms,
    wire::ShortSum,
};
use super::{Mismatch, NetError, PeerStats, Traffic};
use crate::base::ids::Player;

/// What the link has to tell. A contact is an index into the players' peers.
#[derive(Clone, Copy, Debug)]
pub(super) enum News {
    Connected,
    Interrupted { contact: usize },
    Resumed { contact: usize },
    Left { contact: usize, frame: u32 },
    Desync { contact: usize, frame: u32 },
    SpectatorJoined(usize),
    SpectatorLeft(usize),
    SpectatorRefused(usize, Mismatch),
}

/// Who is where. Seats are a bit for each player.
pub(super) struct Plan {
    /// None for a spectator, whose only peer is its host.
    pub seats: u8,
    pub peers: Vec<u8>,
    pub spectators: usize,
    /// The input of a player who has left.
    pub absent: Vec<u8>,
    pub timeouts: Timeouts,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Timeouts {
    pub handshake: Duration,
    pub interrupted: Duration,
    pub disconnected: Duration,
}

enum Role {
    Player(Mesh, Feed),
    Spectator(Watch),
}

pub(super) struct Link {
    post: Post,
    plan: Plan,
    role: Role,
    interrupted: [bool; 8],
}

/// The players in a set of seats.
pub(super) fn players(seats: u8) -> impl Iterator<Item = Player> {
    (0..8).filter(move |seat| seats >> seat & 1 == 1).map(Player)
}

impl Plan {
    pub fn players(&self) -> usize {
        self.peers.iter().fold(self.seats, |all, seats| all | seats).count_ones() as usize
    }

    pub fn peer_of(&self, player: Player) -> Option<usize> {
        self.peers.iter().position(|&seats| players(seats).any(|seated| seated == player))
    }
}

impl Role {
    fn new(plan: &Plan, terms: &Terms) -> Self {
        let (players, input_size) = (terms.players.into(), plan.absent.len());
        if plan.seats == 0 {
            return Self::Spectator(Watch::new(players, input_size));
        }
        let spectators = plan.peers.len()..plan.peers.len() + plan.spectators;
        let mesh = Mesh::new(plan.seats, plan.peers.iter().copied(), &plan.absent);
        Self::Player(mesh, Feed::new(spectators, players, input_size))
    }
}

impl Link {
    /// The port's addresses are those of the plan's peers, then of its spectators.
    pub fn new(port: Box<dyn Port>, plan: Plan, terms: Terms) -> Self {
        let contacts = [plan.peers.clone(), vec![0; plan.spectators]].concat();
        let post = Post::new(port, terms, plan.seats, &contacts);
        Self { post, role: Role::new(&plan, &terms), plan, interrupted: [false; 8] }
    }

    pub fn restart(&mut self, terms: Terms) {
        self.hang_up();
        self.post.reopen(terms);
        (self.role, self.interrupted) = (Role::new(&self.plan, &terms), [false; 8]);
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn is_connected(&self) -> bool {
        self.post.is_connected()
    }

    pub fn is_open(&self, contact: usize) -> bool {
        self.post.contacts[contact].is_open()
    }

    pub fn traffic(&self) -> Traffic {
        self.post.traffic
    }

    pub fn peer_stats(&self, contact: usize) -> PeerStats {
        let (frames_ahead, frames_compared) = match &self.role {
            Role::Player(mesh, _) => (mesh.frames_ahead_of(contact), mesh.compared_with(contact)),
            Role::Spectator(watch) => {
                (-(watch.waiting() as i32), watch.received() - watch.waiting())
            }
        };
        let (ping, connected) = (self.post.contacts[contact].ping, self.is_open(contact));
        PeerStats { ping, frames_ahead, frames_compared, connected }
    }

    /// The socket for a player's GGRS session.
    pub fn mailbox(&self) -> Option<Mailbox> {
        match &self.role {
            Role::Player(mesh, _) => Some(mesh.mailbox()),
            Role::Spectator(_) => None,
        }
    }

    /// Reads what has come, and hands GGRS, which is at `frame`, the inputs in it.
    pub fn receive(&mut self, frame: u32, news: &mut Vec<News>) -> Result<(), NetError> {
        let was_connected = self.is_connected();
        let bodies = self.post.poll()?;
        if !self.is_connected() {
            return self.handshake_failure().map_or(Ok(()), Err);
        }
        if !was_connected {
            news.push(News::Connected);
        }
        // A peer's last inputs may be among the datagrams that its goodbye overtook.
        let (goodbyes, others): (Vec<_>, Vec<_>) =
            bodies.into_iter().partition(|(_, body)| matches!(body, Body::Goodbye));
        for (from, body) in others.into_iter().chain(goodbyes) {
            if self.is_open(from) {
                self.read(from, body, news);
            }
        }
        self.judge_silence(news);
        if let Role::Player(mesh, _) = &mut self.role {
            mesh.deliver(frame, news);
        }
        Ok(())
    }

    /// Sends this tick's datagrams.
    pub fn send(&mut self, frame: u32, news: &mut Vec<News>) -> Result<(), NetError> {
        match &mut self.role {
            Role::Player(mesh, feed) => {
                mesh.send(&mut self.post, frame)?;
                feed.send(&mut self.post, news)?;
            }
            Role::Spectator(watch) => {
                self.post.send(0, Body::Watched { frames: watch.received() })?
            }
        }
        Ok(())
    }

    /// Takes the next confirmed frame's inputs and checksum.
    pub fn confirm(&mut self, inputs: &[u8], sum: ShortSum) {
        if let Role::Player(mesh, feed) = &mut self.role {
            mesh.confirm(sum);
            feed.confirm(inputs, sum);
        }
    }

    /// Whether nobody needs more from us about the frames confirmed so far, nor we from them.
    pub fn is_settled(&self) -> bool {
        match &self.role {
            Role::Player(mesh, feed) => mesh.is_settled() && feed.is_settled(&self.post),
            Role::Spectator(_) => true,
        }
    }

    pub fn should_skip(&mut self, tick: Duration) -> bool {
        match &mut self.role {
            Role::Player(mesh, _) => mesh.should_skip(&self.post, tick),
            Role::Spectator(_) => false,
        }
    }

    /// How many frames a spectator has yet to play.
    pub fn frames_waiting(&self) -> u32 {
        match &self.role {
            Role::Player(..) => 0,
            Role::Spectator(watch) => watch.waiting(),
        }
    }

    /// A spectator's next inputs, and the checksum that they gave its host.
    pub fn take_frame(&mut self) -> Option<(Vec<u8>, ShortSum)> {
        match &mut self.role {
            Role::Player(..) => None,
            Role::Spectator(watch) => watch.take(),
        }
    }

    pub fn drop_contact(&mut self, contact: usize) {
        match &mut self.role {
            Role::Player(mesh, _) if contact < self.plan.peers.len() => {
                mesh.drop_peer(&mut self.post, contact);
            }
            _ => self.post.close(contact),
        }
    }

    fn hang_up(&mut self) {
        (0..self.post.contacts.len()).for_each(|contact| self.post.close(contact));
    }

    fn read(&mut self, from: usize, body: Body, news: &mut Vec<News>) {
        let from_player = from < self.plan.peers.len();
        match (&mut self.role, body) {
            (_, Body::Goodbye) => self.drop_contact(from),
            (Role::Player(mesh, _), Body::Play(play)) if from_player => {
                mesh.read(&mut self.post, from, &play, news);
            }
            (Role::Player(_, feed), Body::Watched { frames }) if !from_player => {
                feed.read(from, frames)
            }
            (Role::Spectator(watch), Body::Feed(span)) => {
                self.post.traffic.rejected += u64::from(watch.read(&span).is_none());
            }
            _ => self.post.traffic.rejected += 1,
        }
    }

    fn judge_silence(&mut self, news: &mut Vec<News>) {
        for contact in 0..self.post.contacts.len() {
            if !self.is_open(contact) {
                continue;
            }
            let silence = self.post.silence(contact);
            let interrupted = silence >= self.plan.timeouts.interrupted;
            if contact < self.plan.peers.len() && self.interrupted[contact] != interrupted {
                self.interrupted[contact] = interrupted;
                news.push(if interrupted {
                    News::Interrupted { contact }
                } else {
                    News::Resumed { contact }
                });
            }
            if silence >= self.plan.timeouts.disconnected {
                self.drop_contact(contact);
            }
        }
    }

    fn handshake_failure(&self) -> Option<NetError> {
        let peers = self.post.contacts[..self.plan.peers.len()].iter().enumerate();
        let refusal = peers.clone().find_map(|(at, contact)| match contact.standing {
            Standing::Refused(mismatch) => {
                Some(NetError::Refused { peer: self.post.address(at), mismatch })
            }
            _ => None,
        });
        let waited = self.plan.timeouts.handshake;
        refusal.or_else(|| {
            let silent = peers
                .filter(|(_, contact)| !contact.is_open())
                .map(|(at, _)| self.post.address(at));
            (self.post.age() >= waited)
                .then(|| NetError::NoAnswer { peers: silent.collect(), waited })
        })
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.hang_up();
    }
}
