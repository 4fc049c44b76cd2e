//! Reading numbers out of buffers.

use std::array;

use gltf_json::accessor::{ComponentType, sparse};
use gltf_json::validation::Checked::Valid;

use super::buffers::{Buffers, slice};
use super::document::{Document, item};
use crate::import::model::geometry::Vector;

/// A list of elements of `N` numbers. It decodes one at a time, so that meshes which share a long
/// list do not each pay for all of it.
pub(in crate::import::model) struct Accessor<'a, const N: usize> {
    pub count: usize,
    /// Without these, elements are zero.
    dense: Option<Elements<'a, N>>,
    /// The indices, in order, of elements that are replaced, and their values.
    sparse: Option<(Elements<'a, 1>, Elements<'a, N>)>,
}

impl<'a, const N: usize> Accessor<'a, N> {
    pub(super) fn open(
        document: &Document,
        buffers: &'a Buffers,
        index: usize,
    ) -> Result<Self, String> {
        let json = item(&document.accessors, "accessor", index)?;
        Self::of(json, document, buffers).map_err(|why| format!("accessor {index}: {why}"))
    }

    fn of(
        json: &gltf_json::Accessor,
        document: &Document,
        buffers: &'a Buffers,
    ) -> Result<Self, String> {
        if !matches!(json.type_, Valid(kind) if kind.multiplicity() == N) {
            let wanted = if N == 1 { "SCALAR".into() } else { format!("VEC{N}") };
            return Err(format!("its `type` must be {wanted}"));
        }
        let Valid(component) = json.component_type else { return Err(UNKNOWN_COMPONENT.into()) };
        let number = Number { component: component.0, is_normalized: json.normalized };
        let count = usize::try_from(json.count.0).map_err(|_| "its `count` is too large")?;
        let mut accessor = Self { count, dense: None, sparse: None };
        if let Some(view) = json.buffer_view {
            let bytes = buffers.view(document, view.value())?;
            let stride = document.buffer_views[view.value()].byte_stride.map(|it| it.0);
            let offset = json.byte_offset.map_or(0, |it| it.0);
            accessor.dense = Some(Elements::new(bytes, offset, json.count.0, stride, number)?);
        }
        if let Some(sparse::Sparse { count, indices, values, .. }) = &json.sparse {
            let Valid(index) = indices.component_type else { return Err(UNKNOWN_COMPONENT.into()) };
            let index = Number { component: index.0, is_normalized: false };
            let index_bytes = buffers.view(document, indices.buffer_view.value())?;
            let value_bytes = buffers.view(document, values.buffer_view.value())?;
            accessor.sparse = Some((
                Elements::new(index_bytes, indices.byte_offset.0, count.0, None, index)?,
                Elements::new(value_bytes, values.byte_offset.0, count.0, None, number)?,
            ));
        }
        Ok(accessor)
    }

    /// `index` is below `count`.
    pub fn get(&self, index: usize) -> Vector<N> {
        if let Some((indices, values)) = &self.sparse
            && let Some(at) = indices.find(index)
        {
            return values.get(at);
        }
        self.dense.as_ref().map_or(Vector::ZERO, |it| it.get(index))
    }
}

const UNKNOWN_COMPONENT: &str = "its `componentType` is unknown";

/// Elements that are known to lie within their bytes.
struct Elements<'a, const N: usize> {
    bytes: &'a [u8],
    count: usize,
    stride: usize,
    number: Number,
}

impl<'a, const N: usize> Elements<'a, N> {
    fn new(
        view: &'a [u8],
        offset: u64,
        count: u64,
        stride: Option<usize>,
        number: Number,
    ) -> Result<Self, String> {
        let size = N * number.component.size();
        let stride = stride.filter(|&it| it > 0).unwrap_or(size);
        if stride < size {
            return Err(format!("its elements have {size} bytes, and their stride is {stride}"));
        }
        let end_of = |last: u64| last.saturating_mul(stride as u64).saturating_add(size as u64);
        let bytes = slice(view, offset, count.checked_sub(1).map_or(0, end_of))
            .ok_or_else(|| format!("its {count} elements reach past their buffer view"))?;
        Ok(Self { bytes, count: count as usize, stride, number })
    }

    fn get(&self, index: usize) -> Vector<N> {
        let (element, size) = (&self.bytes[index * self.stride..], self.number.component.size());
        Vector(array::from_fn(|part| self.number.read(&element[part * size..])))
    }
}

impl Elements<'_, 1> {
    /// A binary search.
    fn find(&self, wanted: usize) -> Option<usize> {
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = low.midpoint(high);
            match self.get(middle).0[0] as usize {
                found if found < wanted => low = middle + 1,
                found if found > wanted => high = middle,
                _ => return Some(middle),
            }
        }
        None
    }
}

/// How one number is stored.
#[derive(Clone, Copy)]
struct Number {
    component: ComponentType,
    /// Whether an integer is a fraction of its type's greatest value.
    is_normalized: bool,
}

impl Number {
    fn read(self, bytes: &[u8]) -> f64 {
        let (two, four) = (|| [bytes[0], bytes[1]], || [bytes[0], bytes[1], bytes[2], bytes[3]]);
        let (value, greatest): (f64, f64) = match self.component {
            ComponentType::I8 => (bytes[0].cast_signed().into(), i8::MAX.into()),
            ComponentType::U8 => (bytes[0].into(), u8::MAX.into()),
            ComponentType::I16 => (i16::from_le_bytes(two()).into(), i16::MAX.into()),
            ComponentType::U16 => (u16::from_le_bytes(two()).into(), u16::MAX.into()),
            ComponentType::U32 => (u32::from_le_bytes(four()).into(), u32::MAX.into()),
            ComponentType::F32 => return f32::from_le_bytes(four()).into(),
        };
        if self.is_normalized { (value / greatest).max(-1.0) } else { value }
    }
}
