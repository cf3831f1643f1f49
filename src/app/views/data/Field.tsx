// One setting: a list to choose from, or a text field, with a slider if it has a range.

import { RotateCcw } from "lucide-react";
import { type ReactElement, useId, useState } from "react";
import type { GeneratorSetting, NumberRange } from "../../../ir/pipeline.ts";
import { IconButton } from "../Pane.tsx";

interface Props extends Omit<GeneratorSetting, "value"> {
  /** What the user has set, and what is used if there is nothing. */
  readonly given: string | undefined;
  readonly automatic: string | undefined;
  readonly hint?: string;
  /** Takes undefined to go back to the automatic value. */
  readonly onChange: (text: string | undefined) => void;
}

const SLIDER_STEPS = 100;
/** Past this, as for a range that is only the type's own, a slider cannot reach useful values. */
const WIDEST_SLIDER = 2 ** 16;

function Slider(props: Props & { readonly range: NumberRange }): ReactElement {
  const { name, given, automatic, range, onChange } = props;
  const { min, max, isWhole } = range;
  const step = isWhole ? 1 : 10 ** Math.floor(Math.log10((max - min) / SLIDER_STEPS));
  return (
    <input
      type="range"
      aria-label={`${name} slider`}
      min={min}
      max={max}
      step={step}
      value={given ?? automatic ?? min}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

/** The text counts once it is entered, since each digit on the way would be a problem of its own. */
function Text({ id, given, automatic, onChange }: Props & { readonly id: string }): ReactElement {
  const [typed, setTyped] = useState<string>();
  const enter = (): void => {
    if (typed !== undefined) {
      onChange(typed.trim() || undefined);
    }
    setTyped(undefined);
  };
  return (
    <input
      id={id}
      type="text"
      spellCheck={false}
      value={typed ?? given ?? ""}
      placeholder={automatic}
      onChange={({ target }) => setTyped(target.value)}
      onBlur={enter}
      onKeyDown={({ key }) => key === "Enter" && enter()}
    />
  );
}

export function Field(props: Props): ReactElement {
  const { name, hint, given, automatic, choices, range, onChange } = props;
  const id = useId();
  const span = range ? range.max - range.min : 0;
  const value = given ?? automatic ?? "";
  return (
    <div className="setting">
      <label htmlFor={id} title={hint ? `${name}: ${hint}` : name}>
        {name}
      </label>
      {range && span > 0 && span <= WIDEST_SLIDER && <Slider {...props} range={range} />}
      {choices ? (
        <select id={id} value={value} onChange={({ target }) => onChange(target.value)}>
          {[...new Set([...choices, value])].map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      ) : (
        <Text {...props} id={id} />
      )}
      {given !== undefined && (
        <IconButton icon={RotateCcw} label={`Reset ${name}`} onClick={() => onChange(undefined)} />
      )}
    </div>
  );
}
