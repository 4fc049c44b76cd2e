//! Making small Aseprite files, byte by byte from the format's specification.

pub const FORWARD: u8 = 0;
pub const REVERSE: u8 = 1;
pub const PING_PONG: u8 = 2;
pub const PING_PONG_REVERSE: u8 = 3;

pub fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|it| it.to_le_bytes()).collect()
}

pub fn longs(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|it| it.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [&words(&[text.len() as u16]), text.as_bytes()].concat()
}

/// Puts the size of the whole before these parts.
pub fn sized(parts: &[Vec<u8>]) -> Vec<u8> {
    let body = parts.concat();
    [longs(&[body.len() as i32 + 4]), body].concat()
}

/// Each tag is a name, its first and last picture, a direction and a count of repeats.
pub fn tags(tags: &[(&str, [u16; 2], u8, u16)]) -> Vec<u8> {
    let tag = |&(name, range, direction, repeat): &(&str, [u16; 2], u8, u16)| {
        [words(&range), vec![direction], words(&[repeat]), vec![0; 10], string(name)].concat()
    };
    sized(&[words(&[0x2018, tags.len() as u16]), vec![0; 8], tags.iter().flat_map(tag).collect()])
}

/// Each key is a picture, x, y, a width and a height, and then perhaps a pivot.
pub fn slice<const N: usize>(name: &str, keys: &[[i32; N]]) -> Vec<u8> {
    let head = longs(&[keys.len() as i32, if N == 7 { 2 } else { 0 }, 0]);
    sized(&[words(&[0x2022]), head, string(name), longs(keys.as_flattened())])
}

/// A canvas 33 pixels wide and 40 tall, so the feet are at 16.5, 40.
pub fn sprite(milliseconds: &[u16], chunks: &[Vec<u8>]) -> Vec<u8> {
    let frame = |(picture, &duration): (usize, &u16)| {
        let chunks = if picture == 0 { chunks } else { &[] };
        sized(&[words(&[0xF1FA, chunks.len() as u16, duration, 0, 0, 0]), chunks.concat()])
    };
    let header = words(&[0xA5E0, milliseconds.len() as u16, 33, 40, 32]);
    sized(&[header, vec![0; 114], milliseconds.iter().enumerate().flat_map(frame).collect()])
}

pub fn jab() -> Vec<u8> {
    let chunks = [
        tags(&[("Idle", [0, 0], FORWARD, 0), ("Jab 1", [1, 3], FORWARD, 0)]),
        slice("Hurt", &[[0, 10, 10, 13, 30], [3, 0, 0, 0, 0]]),
        slice("hitbox", &[[2, 20, 12, 10, 4], [3, 0, 0, 0, 0]]),
        slice("push", &[[0, 12, 20, 9, 20]]),
        slice("muzzle", &[[0, 1, 1, 1, 1]]),
    ];
    sprite(&[100, 50, 100, 50], &chunks)
}
