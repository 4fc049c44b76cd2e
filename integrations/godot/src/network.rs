//! One peer's own settings, and opening its socket.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use godot::prelude::*;
use rollgas::netplay::{Conditions, Identity, Impaired, Netplay, Seat, Session, Udp};
use rollgas::{Frames, Simulation};

use crate::convert::{Fallible, key, narrowed, num};

/// One peer's network settings. Peers need not agree on them, except for the `lobby_key`.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct RollgasNetwork {
    /// The UDP port to bind. 0 takes any free one, which suits a peer that joins or watches.
    #[export(range = (0.0, 65535.0))]
    port: i64,
    /// The IP address to bind. Empty means loopback, unless a listed peer is on another machine. A
    /// host needs `0.0.0.0` to be reached from another machine.
    #[export]
    listen_address: GString,
    /// The number of frames by which local input is delayed. A higher delay makes the other peers'
    /// rollbacks shorter.
    #[export(range = (0.0, 16.0))]
    input_delay: i64,
    /// The most frames that are played on predicted input. 0 is lockstep.
    #[export(range = (0.0, 32.0))]
    #[init(val = 8)]
    max_prediction: i64,
    /// The seconds to wait for the others to answer.
    #[export]
    #[init(val = 30.0)]
    handshake_timeout: f64,
    /// The seconds of silence after which this peer votes to drop another.
    #[export]
    #[init(val = 15.0)]
    disconnect_timeout: f64,
    /// For co-op: the seconds of silence after which this peer plays on without a majority. 0 is off.
    #[export]
    play_on_after: f64,
    /// For testing: delays all that this peer sends.
    #[export]
    latency_ms: i64,
    /// For testing: each datagram is sent up to this much sooner or later.
    #[export]
    jitter_ms: i64,
    /// For testing: the share of this peer's datagrams that is lost.
    #[export(range = (0.0, 100.0))]
    loss_percent: f64,
    /// 32 random bytes that every peer must have, or none. It is never saved with a scene.
    #[var(usage_flags = [NONE])]
    lobby_key: PackedByteArray,
    /// The 32 secret bytes of `RollgasSession.get_identity`, to come back to a seat. Empty makes a
    /// new identity. It is never saved with a scene.
    #[var(usage_flags = [NONE])]
    identity: PackedByteArray,
}

impl RollgasNetwork {
    /// Binds a socket that can reach `others`, and starts the session on it. Also returns its port.
    pub fn open(
        &self,
        sim: &Simulation,
        session: Session<SocketAddr>,
        others: &[SocketAddr],
    ) -> Fallible<(Netplay, u16)> {
        let (session, udp) = (self.configure(session)?, self.bind(others)?);
        let port = udp.local_address()?.port();
        let netplay = match self.conditions()? {
            // The port is the seed, so that two peers do not lose the same datagrams.
            Some(link) => Netplay::new(sim, session, Impaired::new(udp, link, port.into()))?,
            None => Netplay::new(sim, session, udp)?,
        };
        Ok((netplay, port))
    }

    fn bind(&self, others: &[SocketAddr]) -> Fallible<Udp> {
        let (port, listen) = (narrowed("`port`", self.port)?, self.listen_address.to_string());
        let wrong = |_| format!("`listen_address` is `{listen}`, which is not an IP address");
        let ip =
            (!listen.is_empty()).then(|| listen.parse::<IpAddr>()).transpose().map_err(wrong)?;
        Ok(Udp::open(ip, port, others)?)
    }

    fn configure(&self, session: Session<SocketAddr>) -> Fallible<Session<SocketAddr>> {
        let mut session = session
            .input_delay(Frames(narrowed("`input_delay`", self.input_delay)?))
            .max_prediction(Frames(narrowed("`max_prediction`", self.max_prediction)?))
            .handshake_timeout(duration("handshake_timeout", self.handshake_timeout)?)
            .disconnect_timeout(duration("disconnect_timeout", self.disconnect_timeout)?);
        if self.play_on_after != 0.0 {
            session = session.play_on_after(duration("play_on_after", self.play_on_after)?);
        }
        if !self.lobby_key.is_empty() {
            session = session.lobby_key(key("`lobby_key`", &self.lobby_key)?);
        }
        if !self.identity.is_empty() {
            session = session.identity(Identity::from_secret(key("`identity`", &self.identity)?));
        }
        Ok(session)
    }

    fn conditions(&self) -> Fallible<Option<Conditions>> {
        let time = |what, ms| narrowed::<u16>(what, ms).map(|it| Duration::from_millis(it.into()));
        let loss = self.loss_percent;
        if !(0.0..=100.0).contains(&loss) {
            return Err(format!("`loss_percent` is {loss}, and must be from 0 to 100").into());
        }
        let link = Conditions::default()
            .latency(time("`latency_ms`", self.latency_ms)?)
            .jitter(time("`jitter_ms`", self.jitter_ms)?)
            .loss_percent(num(loss));
        Ok((self.latency_ms != 0 || self.jitter_ms != 0 || loss != 0.0).then_some(link))
    }
}

fn duration(what: &str, seconds: f64) -> Fallible<Duration> {
    let wrong = |_| format!("`{what}` is {seconds}, which is not a time in seconds").into();
    Duration::try_from_secs_f64(seconds).map_err(wrong)
}

pub fn address(text: &GString) -> Fallible<SocketAddr> {
    Ok(Udp::resolve(&text.to_string())?)
}

pub fn seat(text: &GString) -> Fallible<Seat<SocketAddr>> {
    match text.to_string().as_str() {
        "local" => Ok(Seat::Local),
        "empty" => Ok(Seat::Empty),
        _ => address(text).map(Seat::Remote),
    }
}
