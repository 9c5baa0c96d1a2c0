import type { RoadGraph } from '@roadweave/roadgraph';
import { Random } from '@roadweave/simulate';
import { Classroom } from './classroom.js';
import { takeCourse } from './course.js';
import type { Curriculum } from './curriculum.js';
import type { Lesson } from './descent.js';
import type { LatticeModel } from './lattice-model.js';

const LEARNING_RATE = 0.008;

/** Trains a model for any map, on simulated drives alone. Yields the share done. */
export function pretrain(
  model: LatticeModel,
  curriculum: Curriculum,
  batchCount: number,
  seed: number,
): Generator<number> {
  const random = new Random(seed);
  const classrooms = new Map<RoadGraph, Classroom>(
    curriculum.maps.map((map) => [map, new Classroom(map, model)]),
  );
  const drawLessons = (): Lesson[] => {
    const { map, trace, route } = curriculum.draw(random);
    return (classrooms.get(map) as Classroom).lessonsOf(trace, route);
  };
  return takeCourse(model, drawLessons, { batchCount, learningRate: LEARNING_RATE });
}
