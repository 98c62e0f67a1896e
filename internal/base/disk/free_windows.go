package disk

import "golang.org/x/sys/windows"

func free(dir string) (available uint64, err error) {
	path, err := windows.UTF16PtrFromString(dir)
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(path, &available, nil, nil)
	}
	return available, err
}
