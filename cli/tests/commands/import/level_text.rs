//! Reading an imported level back.

use super::Imported;

impl Imported {
    /// The corners of each triangle, as `0 0 0, 1 0 0, 0 0 1`.
    pub fn triangles(&self) -> Vec<String> {
        let rules = self.rules();
        let mut blocks = rules.split("\"\"\"\n").skip(1).step_by(2);
        let vertices: Vec<_> = blocks.next().unwrap().lines().collect();
        let corners = |line: &str| {
            let corners = line.split(' ').map(|it| vertices[it.parse::<usize>().unwrap()]);
            corners.collect::<Vec<_>>().join(", ")
        };
        blocks.flat_map(str::lines).map(corners).collect()
    }

    /// The entries of a list that has one on each line.
    pub fn entries(&self, key: &str) -> Vec<String> {
        let rules = self.rules();
        let lines = rules.lines().skip_while(|it| *it != format!("{key} = [")).skip(1);
        lines.map_while(|it| Some(it.strip_prefix("  ")?.strip_suffix(',')?.into())).collect()
    }
}
