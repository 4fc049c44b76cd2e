//! An open glTF file.

use std::path::Path;

use rollgas::{Diagnostics, SourceFile};

use super::accessor::Accessor;
use super::buffers::{Buffers, MAX_MIB};
use super::container::Container;
use super::document::{Document, Unreadable, item};
use super::nodes::{Hierarchy, children_of, transform_of};
use crate::import::model::geometry::{Parts, Transform};
use crate::import::model::name::tidy;
use crate::import::source::{MAX_TEXT_MIB, fault_in, read_bytes};

pub(in crate::import::model) struct Model {
    pub document: Document,
    pub hierarchy: Hierarchy,
    buffers: Buffers,
}

impl Model {
    pub fn load(path: &Path) -> Result<Self, Diagnostics> {
        let bytes = read_bytes(path, MAX_MIB)?;
        let Container { json, is_text, binary } =
            Container::open(&bytes).map_err(|why| fault_in(path, why))?;
        let document = Document::parse(&json).map_err(|Unreadable(why, line)| match line {
            // Quoting the line takes a copy of the text. The message has its number too.
            Some(line) if is_text && json.len() as u64 <= MAX_TEXT_MIB << 20 => {
                let file = SourceFile::new(path.display().to_string(), &*json);
                Diagnostics::at_line(&file, line, why, None)
            }
            _ => fault_in(path, why),
        })?;
        let hierarchy = Hierarchy::of(&document.nodes).map_err(|why| fault_in(path, why))?;
        let buffers = Buffers::new(path, bytes, binary, &document);
        Ok(Self { document, hierarchy, buffers })
    }

    pub fn accessor<const N: usize>(&self, index: usize) -> Result<Accessor<'_, N>, String> {
        Accessor::open(&self.document, &self.buffers, index)
    }

    /// The length of an accessor, found without loading its buffer.
    pub fn count(&self, accessor: usize) -> Result<usize, String> {
        let count = item(&self.document.accessors, "accessor", accessor)?.count.0;
        Ok(count.try_into().unwrap_or(usize::MAX))
    }

    /// Empty for a node that has none.
    pub fn name(&self, node: usize) -> String {
        tidy(self.document.nodes[node].name.as_deref().unwrap_or_default())
    }

    /// How a message names a node.
    pub fn place(&self, node: usize) -> String {
        match self.name(node) {
            name if name.is_empty() => format!("node {node}"),
            name => format!("node {node} (`{name}`)"),
        }
    }

    pub fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        children_of(&self.document.nodes[node])
    }

    /// Where a node rests in its parent's space.
    pub fn rest(&self, node: usize) -> Transform {
        transform_of(&self.document.nodes[node])
    }

    /// How many copies of its mesh a node shows.
    pub fn instance_count(&self, node: usize) -> Result<usize, String> {
        let instances = self.document.instances_of(node);
        let accessor = instances.and_then(|it| it.translation.or(it.rotation).or(it.scale));
        accessor.map_or(Ok(1), |it| self.count(it))
    }

    /// Where each copy of its mesh is, in the node's space.
    pub fn instances(&self, node: usize) -> Result<impl Iterator<Item = Transform>, String> {
        let (count, instances) = (self.instance_count(node)?, self.document.instances_of(node));
        let translation = self.attribute(instances.and_then(|it| it.translation), count)?;
        let rotation = self.attribute(instances.and_then(|it| it.rotation), count)?;
        let scale = self.attribute(instances.and_then(|it| it.scale), count)?;
        Ok((0..count).map(move |copy| {
            let plain = Parts::IDENTITY;
            Transform::from(Parts {
                translation: translation.as_ref().map_or(plain.translation, |it| it.get(copy)),
                rotation: rotation.as_ref().map_or(plain.rotation, |it| it.get(copy)),
                scale: scale.as_ref().map_or(plain.scale, |it| it.get(copy)),
            })
        }))
    }

    fn attribute<const N: usize>(
        &self,
        index: Option<usize>,
        count: usize,
    ) -> Result<Option<Accessor<'_, N>>, String> {
        match index.map(|it| self.accessor(it)).transpose()? {
            Some(accessor) if accessor.count != count => {
                Err("the attributes of its instances differ in length".into())
            }
            accessor => Ok(accessor),
        }
    }
}
