// Writes a function of the math library as a `.func`, which the assembler inlines where it pays.

import { type Listing, Writer } from "../../ir/listing.ts";
import type { BodyWriter } from "./body-writer.ts";
import { defineFunction, functionName, type LibraryCall } from "./math/library.ts";
import { findRegisterTiles } from "./register-tiles.ts";
import { writeAsciiComment } from "./routine.ts";

export function writeFunction(writer: BodyWriter, call: LibraryCall): Listing {
  const { routine, values } = writer;
  const { type, origin } = call;
  const { summary, parameters, body, result } = defineFunction(call);
  const returned = `%${routine.name("result")}`;
  const declarations = parameters.map((parameter) => {
    const name = routine.name(parameter.name);
    writer.bind(parameter, name, `%${name}`);
    return `.reg .${type} %${name}`;
  });
  writer.write(findRegisterTiles(body));
  values.assign(returned, writer.scalar(result));
  routine.emit("ret");

  const head = new Writer();
  writeAsciiComment(head, origin, summary);
  head.line(
    origin,
    `.func (.reg .${type} ${returned}) ${functionName(call)}(${declarations.join(", ")})`,
  );
  return [...head.listing, ...routine.body];
}
