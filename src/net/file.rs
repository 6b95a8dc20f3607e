//! Versioned safetensors files, which hold networks, shards and training batches.

use std::io;

use bytemuck::Pod;
use half::f16;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use crate::format_version;

/// The one key of a file's metadata. Its value is the format's name, a space and the version.
const FORMAT_KEY: &str = "format";

/// What is wrong with a file, worded to follow "cannot load FILE: ".
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct FileFault(pub String);

impl From<io::Error> for FileFault {
    fn from(error: io::Error) -> Self {
        Self(error.to_string())
    }
}

pub trait Element: Pod {
    const DTYPE: Dtype;
}

impl Element for u8 {
    const DTYPE: Dtype = Dtype::U8;
}

impl Element for i16 {
    const DTYPE: Dtype = Dtype::I16;
}

impl Element for u64 {
    const DTYPE: Dtype = Dtype::U64;
}

impl Element for f16 {
    const DTYPE: Dtype = Dtype::F16;
}

pub struct TensorFile<'a>(SafeTensors<'a>);

impl<'a> TensorFile<'a> {
    /// `format` is a name and a version, such as `toluene-network 1`.
    pub fn open(bytes: &'a [u8], format: &str) -> Result<Self, FileFault> {
        let damaged = |error| FileFault(format!("it is not a whole safetensors file ({error})"));
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
        match header.metadata().as_ref().and_then(|metadata| metadata.get(FORMAT_KEY)) {
            Some(found) if found == format => {
                Ok(Self(SafeTensors::deserialize(bytes).map_err(damaged)?))
            }
            Some(found) => Err(other_format(found, format)),
            None => Err(FileFault(format!("it names no format, and must be '{format}'"))),
        }
    }

    /// The length of a tensor's first axis, if there is such a tensor.
    pub fn rows(&self, name: &str) -> Option<usize> {
        self.0.tensor(name).ok()?.shape().first().copied()
    }

    pub fn tensor<T: Element>(&self, name: &str, shape: &[usize]) -> Result<Vec<T>, FileFault> {
        let tensor =
            self.0.tensor(name).map_err(|_| FileFault(format!("it has no tensor '{name}'")))?;
        let (found, expected) = ((tensor.dtype(), tensor.shape()), (T::DTYPE, shape));
        if found != expected {
            return Err(FileFault(format!("tensor '{name}' is {found:?}, not {expected:?}")));
        }
        Ok(bytemuck::pod_collect_to_vec(tensor.data()))
    }
}

fn other_format(found: &str, wanted: &str) -> FileFault {
    fn parts(format: &str) -> Option<(&str, u32)> {
        let (name, version) = format.split_once(' ')?;
        Some((name, version.parse().ok()?))
    }
    FileFault(match parts(found).zip(parts(wanted)) {
        Some(((name, version), (wanted_name, newest)))
            if name == wanted_name && version != newest =>
        {
            format_version::refusal(version, newest)
        }
        _ => format!("its format is '{found:.40}', not '{wanted}'"),
    })
}

#[derive(Default)]
pub struct TensorWriter<'a>(Vec<(&'a str, TensorView<'a>)>);

impl<'a> TensorWriter<'a> {
    pub fn with<T: Element>(mut self, name: &'a str, shape: &[usize], data: &'a [T]) -> Self {
        let view = TensorView::new(T::DTYPE, shape.to_vec(), bytemuck::cast_slice(data));
        self.0.push((name, view.expect("the shape fits the data")));
        self
    }

    pub fn finish(self, format: &str) -> Vec<u8> {
        let metadata = [(FORMAT_KEY.to_owned(), format.to_owned())].into_iter().collect();
        safetensors::serialize(self.0, Some(metadata)).expect("the tensors are well formed")
    }
}
