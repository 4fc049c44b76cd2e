//! Starting a session: over UDP, over the caller's transport, or with no network.

use std::ffi::c_char;
use std::io;
use std::net::IpAddr;

use rollgas::netplay::{Conditions, Identity, Impaired, Netplay, Session, Transport, Udp};
use rollgas::{Frames, Simulation};

use super::peer::{RollgasNetplay, net_error};
use super::session::RollgasSession;
use super::transport::{Callbacks, RollgasTransport};
use crate::host::{Hooks, RollgasSim, simulation};
use crate::memory::{create, optional_text, required};
use crate::status::{Fallible, RollgasStatus};

fn start<T: Transport>(
    sim: &Simulation<Hooks>,
    session: Session<T::Address>,
    transport: T,
    conditions: Conditions,
) -> Fallible<RollgasNetplay> {
    if conditions == Conditions::default() {
        return RollgasNetplay::new(Netplay::new(sim, session, transport));
    }
    // Two peers with one seed would lose the same datagrams.
    let [a, b, c, d, ..] = Identity::generate().map_err(net_error)?.secret();
    let seed = u32::from_le_bytes([a, b, c, d]).into();
    RollgasNetplay::new(Netplay::new(sim, session, Impaired::new(transport, conditions, seed)))
}

fn socket_error(why: io::Error) -> RollgasStatus {
    match why.kind() {
        io::ErrorKind::InvalidInput => RollgasStatus::Argument.because(why),
        _ => RollgasStatus::Network.because(why),
    }
}

/// Starts a session over UDP on `port`, or on any free port if that is 0. `listen` is the IP
/// address to bind, and is optional. Without it, the socket binds only to loopback, unless the
/// session lists a peer on another machine. So a host that waits for unknown peers must pass
/// "0.0.0.0". Looking up a host name can block.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_netplay_udp(
    sim: Option<&RollgasSim>,
    session: Option<&RollgasSession>,
    listen: *const c_char,
    port: u16,
    out: *mut *mut RollgasNetplay,
) -> RollgasStatus {
    let make = || {
        let (sim, given, mut peers) = (simulation(sim)?, required(session, "session")?, Vec::new());
        let session = given.build(|address| {
            Udp::resolve(address).inspect(|&it| peers.push(it)).map_err(socket_error)
        })?;
        let ip = |text: &str| {
            text.parse::<IpAddr>().map_err(|_| {
                RollgasStatus::Argument
                    .because(format_args!("`listen` is `{text}`, which is not an IP address"))
            })
        };
        let listen = unsafe { optional_text(listen, "listen") }?.map(ip).transpose()?;
        let udp = Udp::open(listen, port, &peers).map_err(socket_error)?;
        let port = udp.local_address().map_err(socket_error)?.port();
        let mut netplay = start(sim, session, udp, given.conditions())?;
        netplay.port = port;
        Ok(netplay)
    };
    unsafe { create(out, make) }
}

/// Starts a session over a transport of your own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_netplay_new(
    sim: Option<&RollgasSim>,
    session: Option<&RollgasSession>,
    transport: Option<&RollgasTransport>,
    out: *mut *mut RollgasNetplay,
) -> RollgasStatus {
    // This comes first so that `release` is called whatever else is wrong.
    let transport = Callbacks::new(transport);
    let number = |address: &str| {
        address.parse::<u64>().map_err(|_| {
            RollgasStatus::Argument
                .because(format_args!("`{address}` is not a peer's number in decimal"))
        })
    };
    let make = || {
        let (transport, given) = (transport?, required(session, "session")?);
        start(simulation(sim)?, given.build(number)?, transport, given.conditions())
    };
    unsafe { create(out, make) }
}

/// Starts a session with every player local and no network. It has the same events, notices and
/// replay as one online, so a game needs only one loop.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_netplay_offline(
    sim: Option<&RollgasSim>,
    out: *mut *mut RollgasNetplay,
) -> RollgasStatus {
    unsafe { create(out, || RollgasNetplay::new(Netplay::offline(simulation(sim)?))) }
}

/// Starts a sync test: a session with every player local, which rolls back `distance` frames on
/// every tick. A tick fails if a frame then plays differently, such as when game code keeps state
/// outside the match.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_netplay_sync_test(
    sim: Option<&RollgasSim>,
    distance: u32,
    out: *mut *mut RollgasNetplay,
) -> RollgasStatus {
    let make = || RollgasNetplay::new(Netplay::sync_test(simulation(sim)?, Frames(distance)));
    unsafe { create(out, make) }
}
