fn main() {
    print!("{}", rollgas_platforms::results());
}
