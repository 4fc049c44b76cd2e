fn main() {
    print!("{}", rollgas_platforms::results());
}

#[test]
fn this_platform_and_profile_give_the_pinned_bytes() {
    let pinned = include_str!("pinned.txt").replace("\r\n", "\n");
    assert_eq!(rollgas_platforms::results(), pinned);
}
