// A field for each coordinate of the picked element. Those past the picture's two choose the slice.

import { type ReactElement, useState } from "react";
import type { ArrayDim } from "../../../ir/array.ts";
import { nth } from "../../../ir/assert.ts";

interface CoordinateProps {
  readonly name: string;
  readonly dim: ArrayDim;
  readonly value: number;
  readonly onChange: (value: number) => void;
}

function Coordinate({ name, dim, value, onChange }: CoordinateProps): ReactElement {
  // What is half typed, such as a minus sign, must not be replaced by the nearest coordinate.
  const [typed, setTyped] = useState<string>();
  return (
    <label className="coordinate">
      {name}
      <input
        type="number"
        min={dim.min}
        max={dim.min + dim.extent - 1}
        value={typed ?? value}
        onBlur={() => setTyped(undefined)}
        onChange={({ target }) => {
          setTyped(target.value);
          if (Number.isInteger(target.valueAsNumber)) {
            onChange(target.valueAsNumber);
          }
        }}
      />
    </label>
  );
}

interface Props {
  readonly axes: readonly string[];
  readonly dims: readonly ArrayDim[];
  readonly coordinates: readonly number[];
  /** It may be given coordinates outside the array. */
  readonly onPick: (coordinates: readonly number[]) => void;
}

export function Coordinates({ axes, dims, coordinates, onPick }: Props): ReactElement[] {
  return [...dims.entries()].map(([dimension, dim]) => (
    <Coordinate
      key={dimension}
      name={nth(axes, dimension)}
      dim={dim}
      value={nth(coordinates, dimension)}
      onChange={(value) => onPick(coordinates.with(dimension, value))}
    />
  ));
}
