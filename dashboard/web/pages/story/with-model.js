// @ts-check
// Showing views with another model than the user's, whose choice stays as it is.

import { h, LabContext, useFollow, useLab, useMemo } from "../../ui/h.js";

/** @param {{name?: string, children?: import("../../ui/h.js").Children}} props */
export function WithModel({ name, children }) {
  const lab = useLab();
  const isOther = name !== undefined && name !== lab.model.name;
  const model = useFollow(() => (isOther ? name : null), lab.backend.about);
  const other = useMemo(() => {
    const backend = model && lab.backend.on(model);
    return model && backend && { ...lab, model, backend, can: backend.can };
  }, [model]);
  return isOther ? other && h(LabContext.Provider, { value: other }, children) : children;
}
