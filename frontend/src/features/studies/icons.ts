export { default as IconArrowDown } from "@tabler/icons-react/dist/esm/icons/IconArrowDown.mjs";
export { default as IconArrowUp } from "@tabler/icons-react/dist/esm/icons/IconArrowUp.mjs";
export { default as IconNotebook } from "@tabler/icons-react/dist/esm/icons/IconNotebook.mjs";
export { default as IconPin } from "@tabler/icons-react/dist/esm/icons/IconPin.mjs";
export { default as IconPinFilled } from "@tabler/icons-react/dist/esm/icons/IconPinFilled.mjs";
