//! Reads an accessor's numbers, whatever type they are stored in.

use super::buffers::Buffers;
use super::document::{Accessor, Whole, element};

/// A component type's size, how to read one, and the value that stands for 1 when it is normalised.
type Format = (usize, fn(&[u8]) -> f64, f64);

fn format(accessor: &Accessor) -> Result<Format, String> {
    Ok(match accessor.component_type.0 {
        5120 => (1, |bytes| (bytes[0] as i8).into(), i8::MAX.into()),
        5121 => (1, |bytes| bytes[0].into(), u8::MAX.into()),
        5122 => (2, |bytes| i16::from_le_bytes([bytes[0], bytes[1]]).into(), i16::MAX.into()),
        5123 => (2, |bytes| u16::from_le_bytes([bytes[0], bytes[1]]).into(), u16::MAX.into()),
        5125 => {
            (4, |bytes| u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(), u32::MAX.into())
        }
        5126 => (4, |bytes| f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(), 1.0),
        other => return Err(format!("{other} is not a componentType")),
    })
}

/// The elements of an accessor that must have `N` numbers each. `what` names them in an error.
pub fn read<const N: usize>(
    buffers: &Buffers<'_>,
    index: Whole,
    what: &str,
) -> Result<Vec<[f64; N]>, String> {
    let accessor = element(&buffers.document.accessors, "accessors", index)?;
    let shape = if N == 1 { "SCALAR".to_owned() } else { format!("VEC{N}") };
    if accessor.shape != shape {
        return Err(format!("its {what} are not of type {shape}"));
    }
    let mut elements = elements(buffers, accessor, format(accessor)?, accessor.count, what)?;
    if let Some(sparse) = &accessor.sparse {
        let places = self::elements(buffers, &sparse.indices, format(&sparse.indices)?, sparse.count, what)?;
        for ([place], value) in places.into_iter().zip(self::elements(
            buffers,
            &sparse.values,
            format(accessor)?,
            sparse.count,
            what,
        )?) {
            *elements
                .get_mut(place as usize)
                .ok_or_else(|| format!("its sparse {what} go past their count"))? = value;
        }
    }
    normalise(accessor, &mut elements).map(|()| elements)
}

/// Scales integers to the range -1 to 1, if the accessor says to.
pub fn normalise<const N: usize>(accessor: &Accessor, elements: &mut [[f64; N]]) -> Result<(), String> {
    if accessor.normalized {
        let one = format(accessor)?.2;
        elements.as_flattened_mut().iter_mut().for_each(|number| *number = (*number / one).max(-1.0));
    }
    Ok(())
}

/// An accessor with no buffer view is all zeros, and takes no room in its file.
const MAX_ZEROS: usize = 1 << 20;

fn elements<const N: usize>(
    buffers: &Buffers<'_>,
    place: &Accessor,
    (size, number, _): Format,
    Whole(count): Whole,
    what: &str,
) -> Result<Vec<[f64; N]>, String> {
    let Some(view) = place.buffer_view else {
        return (count <= MAX_ZEROS)
            .then(|| vec![[0.0; N]; count])
            .ok_or_else(|| format!("it has too many {what}"));
    };
    let (bytes, stride) = buffers.view(view)?;
    let nth = |index: usize| {
        let start = place.byte_offset.0 + index * stride.max(N * size);
        bytes
            .get(start..start + N * size)
            .map(|bytes| std::array::from_fn(|part| number(&bytes[part * size..])))
    };
    (0..count).map(nth).collect::<Option<_>>().ok_or_else(|| format!("its {what} are outside their buffer"))
}
