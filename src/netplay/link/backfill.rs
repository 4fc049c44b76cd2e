//! Sends a newcomer the frames from before it joined, so that its replay is the same as everyone
//! else's. This runs in the background, once it has taken its seats.

use std::time::Duration;

use super::archive::Archive;
use super::connections::Connections;
use super::mesh::Mesh;
use super::message::{Message, Past};
use super::transfer::{Download, Upload};
use crate::netplay::secure::PeerId;

/// The chunks that go out in a tick: while the match is played, and after it.
const BURSTS: [u64; 2] = [1, 8];
/// An upload that has not been asked for in this long is dropped.
const UPLOAD_LASTS: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct Backfill {
    download: Option<Download>,
    /// Each upload, and when it was last asked for.
    uploads: Vec<(Upload, Duration)>,
}

impl Backfill {
    pub fn read(
        &mut self,
        from: PeerId,
        message: Message,
        mesh: &Mesh,
        archive: &mut Archive,
        net: &mut Connections,
    ) {
        let upload = self.uploads.iter_mut().find(|it| it.0.to == from);
        match (message, upload) {
            (Message::WantsPast, Some((_, asked))) => *asked = net.now(),
            (Message::WantsPast, None) if mesh.partners.get(from).is_some() => {
                let mut upload = Upload::new(from, net);
                // An empty answer tells the newcomer to stop asking.
                upload.append_whole(&archive.export().unwrap_or_default());
                self.uploads.push((upload, net.now()));
            }
            (Message::Receipt(receipt), Some((upload, _))) => upload.read(&receipt),
            (Message::PastPiece(piece), _) => {
                let Some(download) = self.download.as_mut().filter(|it| it.from == from) else {
                    return;
                };
                if download.read(piece)
                    && let Some(bytes) = download.take_whole()
                {
                    archive.import(&bytes);
                    self.download = None;
                }
            }
            _ => {}
        }
    }

    pub fn send(&mut self, mesh: &Mesh, archive: &Archive, net: &mut Connections) {
        let wants_it = |peer| {
            mesh.partners.get(peer).is_some_and(|it| it.is_open() && it.past == Past::Wanted)
        };
        self.uploads
            .retain(|(upload, asked)| wants_it(upload.to) && net.now() < *asked + UPLOAD_LASTS);
        self.uploads
            .iter_mut()
            .for_each(|it| it.0.send(BURSTS[usize::from(mesh.has_ended)], Message::PastPiece, net));

        let has_sat_down = mesh.own_member().is_some_and(|it| it.has_sat_down(mesh.roster().frame));
        if archive.past != Past::Wanted || !(has_sat_down || mesh.has_ended) {
            return;
        }
        let is_quiet = |peer| net.silence(peer, Duration::ZERO) >= UPLOAD_LASTS;
        let sources: Vec<_> = holders(mesh, Past::Held, net).filter(|&it| !is_quiet(it)).collect();
        self.download.take_if(|it| !sources.contains(&it.from));
        self.download = self.download.take().or(sources.first().copied().map(Download::new));
        if let Some(download) = &self.download {
            net.post(download.from, &Message::WantsPast);
            net.post(download.from, &Message::Receipt(download.receipt()));
        }
    }
}

/// The members in reach that hold or want the past.
fn holders<'a>(
    mesh: &'a Mesh,
    past: Past,
    net: &'a Connections,
) -> impl Iterator<Item = PeerId> + 'a {
    let partners = mesh.partners.of_members(&mesh.log).map(|it| it.1);
    partners.filter(move |it| it.past == past && it.is_reachable(net)).map(|it| it.peer)
}

/// Whether this peer has nothing to get from the members in reach, and nothing to give them.
pub(super) fn is_done(mesh: &Mesh, archive: &Archive, net: &Connections) -> bool {
    match archive.past {
        _ if mesh.own_member().is_none() => true,
        Past::Held => holders(mesh, Past::Wanted, net).next().is_none(),
        Past::Wanted => holders(mesh, Past::Held, net).next().is_none(),
        Past::Lost => true,
    }
}
