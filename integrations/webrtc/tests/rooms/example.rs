//! The manual's example, as two processes.

use std::process::{Command, Stdio};

use crate::Server;

#[test]
fn two_copies_of_the_example_end_on_one_checksum() {
    let server = Server::start();
    let tests = std::env::current_exe().unwrap();
    let example = tests.parent().unwrap().with_file_name("examples").join("peer");
    let start = |_| {
        let mut command = Command::new(&example);
        command.args([&server.url, "friday"]).stdout(Stdio::piped()).spawn().unwrap()
    };
    let mut outputs = [0, 1].map(start).map(|peer| {
        let output = peer.wait_with_output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stdout).unwrap()
    });
    outputs.sort();
    assert!(outputs[0].contains("player 0\nframe 600\nchecksum "), "{}", outputs[0]);
    assert_eq!(outputs[0].replace("player 0", "player 1"), outputs[1]);
}
