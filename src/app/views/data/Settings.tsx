// The form beside the pictures: each input's file, the Params, the GeneratorParams and the sizes.
// All but the files are fields of the workspace, and so travel in a permalink.

import { ImageUp, X } from "lucide-react";
import { type ReactElement, type ReactNode, useRef } from "react";
import type { Controls, SizeControl } from "../../../driver/data/controls.ts";
import type { Survey } from "../../../driver/data/survey.ts";
import { edit } from "../../state/session.ts";
import { complain, useStore } from "../../state/store.ts";
import { loadFile, setUpload } from "../../state/uploads.ts";
import { IconButton } from "../Pane.tsx";
import { Field } from "./Field.tsx";

type Table<Value> = Readonly<Record<string, Value>> | undefined;

function valueIn<Value>(table: Table<Value>, names: readonly string[]): Value | undefined {
  return Object.entries(table ?? {}).find(([name]) => names.includes(name))?.[1];
}

/** The value goes under the first of the names, and the others are dropped. */
function changed<Value>(
  table: Table<Value>,
  names: readonly string[],
  value: Value | undefined,
): Table<Value> {
  const entries = Object.entries(table ?? {}).filter(([name]) => !names.includes(name));
  const all = value === undefined ? entries : [...entries, [names[0], value]];
  return all.length > 0 ? Object.fromEntries(all) : undefined;
}

/** A number stays text if JSON would change it, as for a 64-bit integer. */
function settingOf(text: string | undefined): string | number | boolean | undefined {
  return Number.isFinite(Number(text)) && String(Number(text)) === text ? Number(text) : text;
}

function Section(props: { readonly title: string; readonly children: ReactNode[] }): ReactNode {
  return (
    props.children.length > 0 && (
      <fieldset>
        <legend>{props.title}</legend>
        {props.children}
      </fieldset>
    )
  );
}

function InputFile({ name }: { readonly name: string }): ReactElement {
  const file = useStore((state) => state.uploads.get(name)?.file);
  const picker = useRef<HTMLInputElement>(null);
  return (
    <div className="setting" data-input={name}>
      <span title={name}>{name}</span>
      <button
        type="button"
        className="chooser"
        aria-label={`${file ?? "Choose a file"} for ${name}`}
        title="Pick or drop a PNG, JPEG or .npy file. It stays in this tab, and out of links."
        onClick={() => picker.current?.click()}
      >
        <ImageUp size={14} />
        <span>{file ?? "Choose a file"}</span>
      </button>
      <input
        ref={picker}
        type="file"
        accept=".png,.jpg,.jpeg,.npy"
        hidden
        onChange={({ target }) => {
          const [picked] = target.files ?? [];
          if (picked) {
            loadFile(name, picked);
          }
          // Otherwise the same file, saved anew, could not be picked again.
          target.value = "";
        }}
      />
      {file !== undefined && (
        <IconButton icon={X} label={`Remove ${file}`} onClick={() => setUpload(name, undefined)} />
      )}
    </div>
  );
}

interface Props {
  readonly controls: Controls;
  /** It has the values that are used where none is given. */
  readonly survey: Survey | undefined;
}

function Size(props: Pick<Props, "survey"> & { readonly control: SizeControl }): ReactElement {
  const { name, buffers, axes } = props.control;
  const extents = useStore((state) => state.workspace.extents);
  const names = [name, ...buffers];
  const drawn = props.survey?.datasets.find((dataset) => buffers.includes(dataset.name));
  const resize = (text: string | undefined): void => {
    const sizes = text
      ?.split(/\s*[x×*,\s]\s*/i)
      .map((part) => (/^\d{1,9}$/.test(part) ? +part : 0));
    if (sizes && (sizes.length !== axes.length || sizes.includes(0))) {
      complain(`Give the size of ${name} as ${axes.join(" × ")}, in whole numbers from 1 up.`);
    } else {
      edit({ extents: changed(extents, names, sizes) });
    }
  };
  return (
    <Field
      name={name}
      hint={axes.join(" × ")}
      given={valueIn(extents, names)?.join("×")}
      automatic={drawn?.actual.dims.map(({ extent }) => extent).join("×")}
      onChange={resize}
    />
  );
}

export function Settings({ controls, survey }: Props): ReactElement {
  const workspace = useStore((state) => state.workspace);
  const binding = (
    field: "params" | "generatorParams",
    name: string,
  ): { given: string | undefined; onChange: (text: string | undefined) => void } => ({
    given: valueIn(workspace[field], [name])?.toString(),
    onChange: (text) => edit({ [field]: changed(workspace[field], [name], settingOf(text)) }),
  });
  return (
    <div className="settings">
      <Section title="Inputs">
        {controls.inputs.map((name) => (
          <InputFile key={name} name={name} />
        ))}
      </Section>
      <Section title="Params">
        {controls.params.map(({ type, ...param }) => (
          <Field
            key={param.name}
            {...param}
            {...binding("params", param.name)}
            hint={type}
            automatic={survey?.params.get(param.name)}
          />
        ))}
      </Section>
      <Section title="GeneratorParams">
        {controls.generatorParams.map(({ value, ...param }) => (
          <Field
            key={param.name}
            {...param}
            {...binding("generatorParams", param.name)}
            automatic={value}
          />
        ))}
      </Section>
      <Section title="Sizes">
        {controls.sizes.map((control) => (
          <Size key={control.name} control={control} survey={survey} />
        ))}
      </Section>
    </div>
  );
}
