//! A linear bounding volume hierarchy (LBVH) of points, by the method of Karras (2012), and a walk of it.
//!
//! For n points, the nodes `0..n - 1` are inner nodes, of which node 0 is the root. The leaves follow.

use anyhow::Result;
use rocprim::expr::Expr;
use rocprim::{DeviceVec, Stream};

use super::{Input, Program, fill_by_index, points_in_unit_cube, twice};
use crate::maps::morton_code;

/// The mean number of points that a walk finds.
const POINTS_IN_REACH: f32 = 8.0;

/// The lowest and the highest corner.
type Bounds = [[f32; 3]; 2];

twice! {
    fn children(i: i32, [codes: u32]) -> [u32; 2] {
        let (last, own) = (codes.len() as i32 - 1, codes[i as usize]);
        // The length of the prefix that two codes share. The positions break a tie.
        let common = |j: i32| {
            if j < 0 || j > last {
                return -1;
            }
            let other = codes[j as usize];
            if other == own { 32 + (i ^ j).leading_zeros() as i32 } else { (other ^ own).leading_zeros() as i32 }
        };
        let direction = if common(i + 1) > common(i - 1) { 1 } else { -1 };
        let outside = common(i - direction);
        let mut reach = 2;
        while common(i + reach * direction) > outside {
            reach *= 2;
        }
        let (mut len, mut step) = (0, reach / 2);
        while step > 0 {
            if common(i + (len + step) * direction) > outside {
                len += step;
            }
            step /= 2;
        }
        let end = i + len * direction;
        let inside = common(end);
        let (mut offset, mut step) = (0, len);
        while step > 1 {
            step = (step + 1) / 2;
            if common(i + (offset + step) * direction) > inside {
                offset += step;
            }
        }
        let split = i + offset * direction + direction.min(0);
        let left = if i.min(end) == split { last + split } else { split };
        let right = if i.max(end) == split + 1 { last + split + 1 } else { split + 1 };
        [left as u32, right as u32]
    }
}

twice! {
    fn count_in_reach(leaf: u32, [boxes: [[f32; 3]; 2]], [nodes: [u32; 2]]; squared_radius: f32) -> u32 {
        let first_leaf = nodes.len() as u32;
        let p = boxes[(first_leaf + leaf) as usize][0];
        let (mut stack, mut depth, mut count) = ([0u32; 64], 1u32, 0);
        while depth > 0 {
            depth -= 1;
            let node = stack[depth as usize];
            let [low, high] = boxes[node as usize];
            let dx = (low[0] - p[0]).max(p[0] - high[0]).max(0.0);
            let dy = (low[1] - p[1]).max(p[1] - high[1]).max(0.0);
            let dz = (low[2] - p[2]).max(p[2] - high[2]).max(0.0);
            if dx * dx + dy * dy + dz * dz >= squared_radius {
                continue;
            }
            if node >= first_leaf {
                count += 1;
            } else {
                [stack[depth as usize], stack[depth as usize + 1]] = nodes[node as usize];
                depth += 2;
            }
        }
        count
    }
}

pub struct Hierarchy {
    pub points: DeviceVec<[f32; 3]>,
    /// The sorted codes, and the point of each.
    codes: Input<u32>,
    order: DeviceVec<u32>,
    children: DeviceVec<u32>,
}

fn sorted_codes(points: &DeviceVec<[f32; 3]>) -> Result<(DeviceVec<u32>, DeviceVec<u32>)> {
    let code = |point: [Expr<f32>; 3]| morton_code(point.map(|x| (x * 1024.0).cast::<u32>()));
    let (mut codes, mut order) =
        (points.iter().map(code).collect()?, points.stream().iota(points.len())?);
    points.stream().sort().pairs(&mut codes, &mut order)?;
    Ok((codes, order))
}

impl Hierarchy {
    pub fn new(stream: &Stream, len: usize) -> Result<Self> {
        let points = stream.upload(&points_in_unit_cube(len))?;
        let (codes, order) = sorted_codes(&points)?;
        Ok(Self {
            points,
            codes: Input::download(codes)?,
            order,
            children: stream.zeros(2 * (len - 1))?,
        })
    }
}

impl Program for Hierarchy {
    fn prepare(&mut self) -> Result<()> {
        (self.codes.device, self.order) = sorted_codes(&self.points)?;
        Ok(())
    }

    fn run(&mut self) -> Result<()> {
        let nodes = self.points.stream().indices(self.points.len() - 1);
        let children = nodes.map(|node| children::traced(node.cast(), &self.codes));
        Ok(children.collect_into(self.children.view_as_mut::<[u32; 2]>()?)?)
    }

    fn run_plain(&self, result: &mut [u32]) {
        let codes = &self.codes.host;
        fill_by_index(result.as_chunks_mut().0, |node| children::plain(node as i32, codes));
    }

    fn result(&self) -> &DeviceVec<u32> {
        &self.children
    }
}

pub struct Walk {
    pub boxes: Input<Bounds>,
    pub nodes: Input<[u32; 2]>,
    pub squared_radius: f32,
    counts: DeviceVec<u32>,
}

/// Sets the bounds of `node` and of every inner node below it.
fn fit(node: usize, nodes: &[[u32; 2]], boxes: &mut [Bounds]) -> Bounds {
    if let Some(children) = nodes.get(node) {
        let [a, b] = children.map(|child| fit(child as usize, nodes, boxes));
        boxes[node] =
            [[0, 1, 2].map(|k| a[0][k].min(b[0][k])), [0, 1, 2].map(|k| a[1][k].max(b[1][k]))];
    }
    boxes[node]
}

impl Walk {
    pub fn new(stream: &Stream, len: usize) -> Result<Self> {
        let mut hierarchy = Hierarchy::new(stream, len)?;
        hierarchy.run()?;
        let nodes = hierarchy.children.view_as::<[u32; 2]>()?.to_vec()?;
        let leaves = stream.gather(&hierarchy.points, &hierarchy.order)?.to_vec()?;
        let mut boxes = vec![Bounds::default(); len - 1];
        boxes.extend(leaves.into_iter().map(|point| [point; 2]));
        fit(0, &nodes, &mut boxes);
        let volume = POINTS_IN_REACH / len as f32;
        let squared_radius = (volume * 0.75 / std::f32::consts::PI).cbrt().powi(2);
        let (boxes, nodes) = (Input::upload(stream, boxes)?, Input::upload(stream, nodes)?);
        Ok(Self { boxes, nodes, squared_radius, counts: stream.zeros(len)? })
    }
}

impl Program for Walk {
    fn run(&mut self) -> Result<()> {
        let leaves = self.boxes.stream().indices(self.counts.len());
        let counts = leaves.map(|leaf| {
            count_in_reach::traced(leaf.cast(), &self.boxes, &self.nodes, self.squared_radius)
        });
        Ok(counts.collect_into(&mut self.counts)?)
    }

    fn run_plain(&self, result: &mut [u32]) {
        let (boxes, nodes, squared_radius) =
            (&self.boxes.host, &self.nodes.host, self.squared_radius);
        fill_by_index(result, |leaf| count_in_reach::plain(leaf, boxes, nodes, squared_radius));
    }

    fn result(&self) -> &DeviceVec<u32> {
        &self.counts
    }
}
