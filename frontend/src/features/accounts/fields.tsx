import { PasswordInput, type PasswordInputProps, TextInput, type TextInputProps } from "@mantine/core";

export function UsernameInput(props: TextInputProps) {
  return <TextInput label="User name" autoComplete="username" autoFocus required withAsterisk={false} {...props} />;
}

export function NewPasswordInput(props: PasswordInputProps) {
  return (
    <PasswordInput
      label="Password"
      description="At least 10 characters."
      minLength={10}
      autoComplete="new-password"
      required
      withAsterisk={false}
      {...props}
    />
  );
}
